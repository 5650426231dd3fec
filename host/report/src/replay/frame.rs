//! A picture as lines of text. It reads without colour: cells outside the shade are in lower case,
//! the next move stands between `[` and `]`, and a fault between `!` and `!`.

use std::fmt::Write;
use std::ops::Range;

use anstyle::{Ansi256Color, AnsiColor, Style};

use boardbench_games::picture::{Finish, Hue, Mark, MarkKind, Picture, Shape, walk};

/// The columns that the rows' numbers and the last bracket take.
const GUTTER: usize = 5;
const RULER_STEP: usize = 5;
const KEY_WIDTH: usize = 80;

/// The part of the board that is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Window {
    pub fn whole(picture: &Picture) -> Self {
        Self {
            columns: 0..picture.width(),
            rows: 0..picture.height(),
        }
    }

    /// The largest window that fits a terminal of `columns` by `lines`. It is centred on the
    /// picture's last mark and then moved by `pan`, which is cut down to what the board's edges allow.
    pub fn fitting(
        picture: &Picture,
        columns: usize,
        lines: usize,
        pan: &mut (isize, isize),
    ) -> Self {
        let about = |middle: usize, room: usize, size: usize, pan: &mut isize| {
            let length = room.clamp(1, size);
            let unmoved = middle.saturating_sub(length / 2).min(size - length);
            let start = unmoved.saturating_add_signed(*pan).min(size - length);
            *pan = start as isize - unmoved as isize;
            start..start + length
        };
        let (x, y) = picture.marks.last().map_or((0, 0), |mark| {
            (mark.x + mark.width / 2, mark.y + mark.height / 2)
        });
        Self {
            columns: about(
                x,
                columns.saturating_sub(GUTTER) / 2,
                picture.width(),
                &mut pan.0,
            ),
            rows: about(y, lines.saturating_sub(1), picture.height(), &mut pan.1),
        }
    }
}

/// Draws the cells in `window`: a ruler, then a line for each row.
/// A cell is two characters wide, to be about square.
pub fn board(picture: &Picture, window: &Window) -> String {
    let light = light(picture);
    let mut out = " ".repeat(GUTTER);
    for x in window.columns.clone().step_by(RULER_STEP) {
        let _ = write!(out, "{x:<0$}", 2 * RULER_STEP);
    }
    out.truncate(out.trim_end().len());
    for y in window.rows.clone() {
        let _ = write!(out, "\n{y:>3} ");
        let mut current = Style::new();
        let mut put = |(glyph, style): (char, Style)| {
            if style != current {
                let _ = write!(out, "{current:#}{style}");
                current = style;
            }
            out.push(glyph);
        };
        for x in window.columns.clone() {
            put(gap(picture, &light, x, y));
            put(cell(picture, &light, x, y));
        }
        put(gap(picture, &light, window.columns.end, y));
        let _ = write!(out, "{current:#}");
        out.truncate(out.trim_end().len());
    }
    out + "\n"
}

/// The picture's running figures on one line, as in "right 3, wrong 0".
pub fn gauges(picture: &Picture) -> String {
    let named = picture.legend.gauges.iter().zip(&picture.gauges);
    let parts: Vec<_> = named
        .map(|(name, value)| format!("{name} {value}"))
        .collect();
    parts.join(", ")
}

/// The legend that says what each of the board's characters means.
pub fn key(picture: &Picture) -> String {
    let legend = picture.legend;
    let looks = legend.looks.iter();
    let mut parts: Vec<_> = looks
        .filter_map(|look| Some(format!("{} {}", look.glyph, look.key?)))
        .collect();
    parts.extend(legend.shade.map(|shade| format!("capitals: {shade}")));
    parts.extend(["[ ] next move".into(), "! ! at fault".into()]);
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if line.len() + part.len() + 3 <= KEY_WIDTH => {
                *line += &format!("   {part}")
            }
            _ => lines.push(part),
        }
    }
    lines.join("\n")
}

/// The colours of the beams that cross one cell.
#[derive(Clone, Copy, Default)]
struct Lit {
    across: Option<Hue>,
    down: Option<Hue>,
    /// The beam in the gap on the cell's left.
    before: Option<Hue>,
}

/// The beams in each of the picture's cells, row by row.
fn light(picture: &Picture) -> Vec<Lit> {
    let mut light = vec![Lit::default(); picture.cells.len()];
    for (&source, beams) in picture.beams() {
        let hue = Some(picture.legend.beam_styles[usize::from(beams.style)].hue);
        for path in &beams.paths {
            walk(picture.point(source), path, |(x, y), (dx, _)| {
                if let Some(cell) = picture.index((x, y)) {
                    let lit = &mut light[cell];
                    if dx == 0 {
                        lit.down = hue;
                    } else {
                        lit.across = hue;
                    }
                }
                if let Some(cell) = picture.index((x.max(x - dx), y)).filter(|_| dx != 0) {
                    light[cell].before = hue;
                }
            });
        }
    }
    light
}

/// The character between column `x` and the one before it.
fn gap(picture: &Picture, light: &[Lit], x: usize, y: usize) -> (char, Style) {
    for mark in picture.marks.iter().rev() {
        let sides = (x > 0 && mark.covers(x - 1, y), mark.covers(x, y));
        let glyph = match (mark.kind, sides) {
            (_, (false, false)) => continue,
            (MarkKind::Shade, _) | (_, (true, true)) => ' ',
            (MarkKind::Fault, _) => '!',
            (MarkKind::Next, (false, true)) => '[',
            (MarkKind::Next, (true, false)) => ']',
        };
        return (glyph, ground(mark));
    }
    let beam = picture
        .index((x as i32, y as i32))
        .and_then(|cell| light[cell].before);
    beam.map_or((' ', Style::new()), |hue| ('─', ink(hue)))
}

/// The character and the style of the cell in column `x` of row `y`.
fn cell(picture: &Picture, light: &[Lit], x: usize, y: usize) -> (char, Style) {
    let index = y * picture.width() + x;
    let look = picture.look(index);
    let beam = match (light[index].across, light[index].down) {
        (Some(hue), Some(_)) => Some(('┼', ink(hue))),
        (Some(hue), None) => Some(('─', ink(hue))),
        (None, hue) => hue.map(|hue| ('│', ink(hue))),
    };
    let own = match (look.shape, look.finish) {
        (Shape::Empty, _) => beam.unwrap_or((look.glyph, ink(look.hue).dimmed())),
        (Shape::Disc, _) => (look.glyph, ink(look.hue).invert()),
        (_, Finish::Hollow) => (look.glyph, ink(look.hue)),
        _ => (look.glyph, ink(look.hue).bold()),
    };
    let shades = || {
        picture
            .marks
            .iter()
            .filter(|mark| mark.kind == MarkKind::Shade)
    };
    let faded = shades().next().is_some() && !shades().any(|shade| shade.covers(x, y));
    let (glyph, style) = if faded {
        (own.0.to_ascii_lowercase(), ink(look.hue).dimmed())
    } else {
        own
    };
    match picture.marks.iter().rfind(|mark| mark.covers(x, y)) {
        Some(mark) if mark.kind == MarkKind::Shade => {
            (glyph, style.bg_color(ground(mark).get_bg_color()))
        }
        Some(mark) => (glyph, ground(mark)),
        None => (glyph, style),
    }
}

/// The style, with its background, of the cells under a mark.
fn ground(mark: &Mark) -> Style {
    match mark.kind {
        MarkKind::Shade => Style::new().bg_color(Some(Ansi256Color(237).into())),
        MarkKind::Next => Ansi256Color(16).on(Ansi256Color(226)).bold(),
        MarkKind::Fault => Ansi256Color(231).on(AnsiColor::Red).bold(),
    }
}

/// The text colour for a hue: a middle tone, which shows on a light terminal and on a dark one.
fn ink(hue: Hue) -> Style {
    let colour = match hue {
        Hue::Red => 203,
        Hue::Blue => 33,
        Hue::Green => 35,
        Hue::Orange => 208,
        Hue::Yellow => 178,
        Hue::Violet => 135,
        Hue::Grey => 244,
        Hue::White => return Style::new(),
    };
    Ansi256Color(colour).on_default()
}
