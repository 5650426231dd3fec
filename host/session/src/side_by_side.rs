//! Plays the two solvers of a comparison again, so that no winner comes from the machine's drift.
//! `boardbench_stats::confirmation` decides what to play; this module plays it.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;

use super::board_order::{self, BoardOrder};
use super::until_sure::Stop;
use super::{Plan, Session, Task};
use boardbench_model::record::Record;
use boardbench_stats::confirmation::{
    Evidence, Question, Rematch, RematchProbe, Scores, StoredPair,
};
use boardbench_stats::{BoardScore, Looks};

/// A comparison's plays, once a winner among them has been put to the test.
pub struct Confirmation {
    /// A's and B's play in each run on each board that decides.
    pub pairs: Vec<[Record; 2]>,
    pub evidence: Evidence,
    /// Why play side by side ended, if there was any.
    pub stop: Option<Stop>,
    /// How many plays confirming took.
    pub extra_plays: usize,
}

/// Two solvers' plays, and what is asked of them.
pub struct ConfirmationRequest<'a> {
    /// A plan whose two solvers are A and B.
    pub plan: &'a Plan,
    /// A's and B's play in each run on each board, in the plan's order.
    pub pairs: Vec<[Record; 2]>,
    pub question: Question,
    /// When play side by side must end.
    pub deadline: Option<Instant>,
}

/// A board, by the index of its set in the plan and its own index in that set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    set: usize,
    board: usize,
}

struct Replayer<'a> {
    session: &'a Session,
    request: &'a ConfirmationRequest<'a>,
    /// The boards of the stored pairs, and then those that a sequential test may go on to.
    places: Vec<Place>,
    /// The stored pairs of each board.
    stored: Vec<&'a [[Record; 2]]>,
    on_play: &'a mut dyn FnMut(&Record),
    /// The pairs that the test has seen.
    side_by_side: Vec<[Record; 2]>,
    extra_plays: usize,
    is_out_of_time: bool,
}

impl ConfirmationRequest<'_> {
    /// The pairs of each board, one for each run.
    fn boards(&self) -> impl Iterator<Item = &[[Record; 2]]> {
        self.pairs
            .chunk_by(|[one, _], [other, _]| one.board.hash == other.board.hash)
    }

    fn stored_pairs(&self) -> Vec<StoredPair> {
        let stored = |runs: &[[Record; 2]]| StoredPair {
            scores: board_order::scores(runs),
            is_comparable: runs.iter().all(|[a, b]| a.is_comparable_with(b)),
        };
        self.boards().map(stored).collect()
    }

    /// `None` if a stored pair's board is not in the plan.
    fn places(&self) -> Option<Vec<Place>> {
        let all = || self.plan.boards().map(|(set, board)| Place { set, board });
        let mut by_name = HashMap::new();
        for place in all() {
            let (set, _) = &self.plan.sets[place.set];
            let key = (set.name.as_str(), set.name_of(place.board));
            by_name.entry(key).or_insert(place);
        }
        let place_of = |runs: &[[Record; 2]]| {
            let [a, _] = &runs[0];
            let key = (a.board.set.as_str(), a.board.name.clone());
            by_name.get(&key).copied()
        };
        let mut places: Vec<Place> = self.boards().map(place_of).collect::<Option<_>>()?;
        if self.question.looks == Looks::EveryBoard {
            let last = *places.last()?;
            places.extend(all().skip_while(|&place| place != last).skip(1));
        }
        Some(places)
    }
}

impl Session {
    /// Confirms a winner that rests on plays of different runs. If a solver cannot play again, the
    /// stored plays are returned as they are, and stay unconfirmed.
    pub fn confirm(
        &self,
        request: ConfirmationRequest<'_>,
        mut on_play: impl FnMut(&Record),
    ) -> Result<Confirmation> {
        let stored = request.stored_pairs();
        let solvers = &request.plan.solvers;
        let can_play = solvers.len() == 2 && solvers.iter().all(|solver| solver.is_ready());
        let is_needed = can_play && request.question.needs_confirming(&stored);
        let Some(places) = is_needed.then(|| request.places()).flatten() else {
            return Ok(Confirmation {
                pairs: request.pairs,
                evidence: Evidence::Stored,
                stop: None,
                extra_plays: 0,
            });
        };
        let mut replayer = Replayer {
            session: self,
            request: &request,
            places,
            stored: request.boards().collect(),
            on_play: &mut on_play,
            side_by_side: Vec::new(),
            extra_plays: 0,
            is_out_of_time: false,
        };
        let mut evidence = request.question.confirm(&stored, &mut replayer)?;
        let stop = match evidence {
            Evidence::SideBySide { is_sure, .. } => Some(replayer.stop(is_sure)),
            Evidence::Stored | Evidence::Repeated { .. } => None,
        };
        let extra_plays = replayer.extra_plays;
        let mut pairs = replayer.side_by_side;
        if pairs.is_empty() {
            pairs = request.pairs;
            if stop.is_some() {
                evidence = Evidence::Stored;
            }
        }
        if let Evidence::Repeated { changes } = evidence {
            for (side, change) in changes.into_iter().enumerate() {
                let plays = pairs.iter().map(|pair| pair[side].id);
                self.store.note_repeatable(plays, change)?;
                // This comparison has been settled. The change matters only against a closer rival.
                for pair in &mut pairs {
                    pair[side].origin.repeated_within = Some(0.0);
                }
            }
        }
        Ok(Confirmation {
            pairs,
            evidence,
            stop,
            extra_plays,
        })
    }
}

impl Replayer<'_> {
    /// Both solvers in each run on each board. They take turns to go first.
    fn tasks(&self, boards: &[usize]) -> Vec<Task> {
        let mut tasks = Vec::new();
        for &index in boards {
            let Place { set, board } = self.places[index];
            for run in 0..self.request.plan.runs {
                let first = tasks.len() / 2 % 2;
                tasks.extend([first, 1 - first].map(|solver| Task {
                    set,
                    board,
                    run,
                    solver,
                }));
            }
        }
        tasks
    }

    fn order<T>(&self, boards: &[usize]) -> BoardOrder<Place, T> {
        let places = boards.iter().map(|&index| self.places[index]);
        BoardOrder::new(places, self.request.plan.runs)
    }

    fn stop(&self, is_sure: bool) -> Stop {
        if is_sure {
            Stop::Sure
        } else if self.is_out_of_time {
            Stop::OutOfTime
        } else {
            Stop::unsettled()
        }
    }
}

impl From<Task> for Place {
    fn from(Task { set, board, .. }: Task) -> Self {
        Self { set, board }
    }
}

impl Rematch for Replayer<'_> {
    fn board_count(&self) -> usize {
        self.places.len()
    }

    /// Plays both solvers on these boards again. The plays are not saved, since their boards were
    /// picked for their results.
    fn probe(&mut self, boards: &[usize]) -> Result<Vec<RematchProbe>> {
        let mut order = self.order(boards);
        let tasks = self.tasks(boards).into_iter();
        self.session.play_again(
            self.request.plan,
            tasks,
            false,
            |task, record, transcript| {
                (self.on_play)(record);
                self.extra_plays += 1;
                let answer = transcript.map(|transcript| transcript.answer.clone());
                order.add(task.into(), task, (record.outcome.clone(), answer));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let mut probes = Vec::new();
        for (&board, again) in boards.iter().zip(std::iter::from_fn(|| order.next_board())) {
            let mut has_same_answers = true;
            let stored_plays = self.stored[board].iter().flatten();
            for (before, (outcome, answer)) in stored_plays.zip(again.iter().flatten()) {
                let stored = self.session.store.transcript(before.id)?;
                has_same_answers &=
                    outcome.verdict() == before.outcome.verdict() && *answer == Some(stored.answer);
            }
            probes.push(RematchProbe {
                scores: [0, 1]
                    .map(|side| BoardScore::of_runs(again.iter().map(|run| run[side].0.score()))),
                has_same_answers,
            });
        }
        Ok(probes)
    }

    /// Plays both solvers on these boards again. The new plays replace the stored ones, unless a
    /// board is sealed, since a final's results must not change.
    fn play(
        &mut self,
        boards: &[usize],
        listen: &mut dyn FnMut(Scores) -> ControlFlow<()>,
    ) -> Result<()> {
        let request = self.request;
        let saves = !request.pairs.iter().any(|[a, _]| a.is_on_sealed_board());
        let mut order = self.order(boards);
        let mut seen = HashSet::new();
        let mut flow = ControlFlow::Continue(());
        let tasks = self.tasks(boards).into_iter();
        self.session
            .play_again(request.plan, tasks, saves, |task, record, _| {
                (self.on_play)(record);
                self.extra_plays += 1;
                order.add(task.into(), task, record.clone());
                while flow.is_continue()
                    && let Some(runs) = order.next_board()
                {
                    if seen.insert(runs[0][0].board.hash) {
                        flow = listen(board_order::scores(&runs));
                        self.side_by_side.extend(runs);
                    }
                }
                let is_late = request
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline);
                if is_late && flow.is_continue() && !self.side_by_side.is_empty() {
                    self.is_out_of_time = true;
                    flow = ControlFlow::Break(());
                }
                Ok(flow)
            })?;
        Ok(())
    }
}
