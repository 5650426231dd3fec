//! Every relative link and `#anchor` in the README, the changelog and the manual leads somewhere.

use std::fs;
use std::path::{Path, PathBuf};

/// Adds the Markdown files in and below `folder` to `pages`.
fn find_pages(folder: &Path, pages: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            find_pages(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

/// The lines of a page that are outside its fenced blocks of code.
fn prose(page: &str) -> Vec<&str> {
    let mut is_code = false;
    let mut lines = Vec::new();
    for line in page.lines() {
        if line.trim_start().starts_with("```") {
            is_code = !is_code;
        } else if !is_code {
            lines.push(line);
        }
    }
    lines
}

/// The targets of a page's links and images, apart from addresses on the web.
fn relative_links(page: &str) -> Vec<String> {
    let text = prose(page).join("\n");
    let outside_code_spans: String = text.split('`').step_by(2).collect();
    outside_code_spans
        .split("](")
        .skip(1)
        .filter_map(|rest| rest.split_once(')'))
        .map(|(target, _)| target.to_owned())
        .filter(|target| !target.contains("://"))
        .collect()
}

/// The anchors that GitHub gives to a page's headings. A repeated one gets `-1`, `-2` and so on.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(page).iter().filter(|line| line.starts_with('#')) {
        let title = heading.trim_start_matches('#').trim().to_lowercase();
        let plain = title
            .replace(
                |sign: char| !sign.is_alphanumeric() && !" -_".contains(sign),
                "",
            )
            .replace(' ', "-");
        let mut anchor = plain.clone();
        let mut repeats = 0;
        while anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{plain}-{repeats}");
        }
        anchors.push(anchor);
    }
    anchors
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.parent().unwrap().join(file)
    };
    if anchor.is_empty() {
        return target.exists();
    }
    fs::read_to_string(target).is_ok_and(|text| anchors(&text).iter().any(|found| found == anchor))
}

#[test]
fn every_relative_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut pages = vec![root.join("README.md"), root.join("CHANGELOG.md")];
    find_pages(&root.join("docs"), &mut pages);

    let mut broken = Vec::new();
    for page in &pages {
        for link in relative_links(&fs::read_to_string(page).unwrap()) {
            if !leads_somewhere(page, &link) {
                let name = page.strip_prefix(root).unwrap().display();
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn code_holds_no_links_or_headings() {
    let page = "# What `init` does\n[`a`](a.md#b) `[c](d)` [e](https://example.org)\n\
                ```sh\n# [f](g)\n```\n## What `init` does?\n";
    assert_eq!(relative_links(page), ["a.md#b"]);
    assert_eq!(anchors(page), ["what-init-does", "what-init-does-1"]);
}
