//! Which boards each set has now, and which version of each game is the present one. Runs note
//! both here, since the stored plays alone cannot tell a mended board from a second one.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};

use super::runs::RunHistory;
use super::{BestPlay, Scope, Store, game_versions, to_milliseconds};
use boardbench_model::board::{BoardId, BoardNames, Role, SetListing, canonical_name};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::FailureRule;
use boardbench_model::record::Record;

/// A generator that ignores its seed must not give each of its plays thousands of names.
const MOST_TWINS: usize = 20;

/// Stored plays, each with its board's present role in its set.
#[derive(Default)]
pub struct ListedPlays {
    /// Each play once, in the set that it was played in.
    pub records: Vec<Record>,
    /// The plays whose boards are in further sets, once more for each such set.
    pub relisted: Vec<Record>,
}

impl ListedPlays {
    /// Keeps the listings that pass a test. A play that is left with only further sets moves to
    /// `records`.
    pub fn retain(&mut self, mut keep: impl FnMut(&Record) -> bool) {
        self.records.retain(&mut keep);
        self.relisted.retain(&mut keep);
        if !self.relisted.is_empty() {
            let mut listed: HashSet<_> = self.records.iter().map(|play| play.id).collect();
            let unlisted = self.relisted.extract_if(.., |play| listed.insert(play.id));
            self.records.extend(unlisted);
        }
    }

    /// Every play, once for each of its sets.
    pub fn iter(&self) -> impl Iterator<Item = &Record> + Clone {
        self.records.iter().chain(&self.relisted)
    }
}

/// A row of `set_boards`: what one name in one set means.
struct RosterEntry {
    game: String,
    set: String,
    name: String,
    hash: [u8; 32],
    has_left: bool,
    noted_ms: i64,
}

/// What the store knows of one set of one game.
struct SetRoster {
    failure: Option<FailureRule>,
    /// Every name that has been noted in the set, with its content unless it has left.
    names: HashMap<String, Option<Fingerprint>>,
    /// The names and the role of each content that is present.
    present: HashMap<Fingerprint, (Vec<String>, Role)>,
}

impl Store {
    /// The plays that count, as reports rank them.
    pub fn listed_plays(&self, scope: &Scope<'_>) -> Result<ListedPlays> {
        let mut records = self.records_in(scope)?;
        let mut relisted = self.relisted(&records)?;
        self.query(|connection| {
            let connection = &connection.unchecked_transaction()?;
            let present_versions = game_versions::present(connection)?;
            let history = RunHistory::read(connection)?;
            let mut rosters = HashMap::new();
            for play in records.iter().chain(&relisted) {
                if let Entry::Vacant(new) = rosters.entry(set_key(&play.board)) {
                    new.insert(SetRoster::read(connection, &play.board)?);
                }
            }
            let mended = mended_elsewhere(&records, &relisted, &rosters);
            relisted.extend(mended);
            for play in records.iter_mut().chain(&mut relisted) {
                let board = Arc::make_mut(&mut play.board);
                rosters[&set_key(board)].describe(board);
                history.describe(board, &play.conditions);
                if present_versions.get(&board.game.name) != Some(&board.game.version) {
                    board.membership.role = Role::Former;
                }
            }
            Ok(())
        })?;
        Ok(ListedPlays { records, relisted })
    }

    /// The best plays on the boards that are still in some set, under their game's present version.
    /// A board that has been renamed, or has left the set of its best play, goes by its present name.
    pub fn present_best_plays(&self) -> Result<Vec<BestPlay>> {
        let bests = self.best_plays()?;
        self.query(|connection| {
            let connection = &connection.unchecked_transaction()?;
            let present_versions = game_versions::present(connection)?;
            let members = RosterEntry::all(connection)?;
            let mut names = HashSet::new();
            let mut holders: HashMap<_, Vec<&RosterEntry>> = HashMap::new();
            for member in &members {
                names.insert((&*member.game, &*member.set, &*member.name));
                if !member.has_left {
                    holders.entry(member.hash).or_default().push(member);
                }
            }
            let if_present = |mut best: BestPlay| {
                let board = Arc::make_mut(&mut best.board);
                if present_versions.get(&board.game.name) != Some(&board.game.version) {
                    return None;
                }
                let name = canonical_name(&board.name);
                let Some(holders) = holders.get(&board.hash.0) else {
                    let is_noted = names.contains(&(&*board.game.name, &*board.set, name));
                    return (!is_noted).then_some(best);
                };
                let likeness =
                    |member: &&&RosterEntry| (member.set == board.set, member.name == name);
                let holder = holders.iter().max_by_key(likeness)?;
                if holder.name != name {
                    board.name.clone_from(&holder.name);
                }
                board.set.clone_from(&holder.set);
                Some(best)
            };
            Ok(bests.into_iter().filter_map(if_present).collect())
        })
    }

    /// Notes the sets of a run that is about to play. A whole set loses the boards that it no
    /// longer lists, but keeps further seeds of its generator.
    pub fn note_sets(&self, listings: impl IntoIterator<Item = SetListing>) -> Result<()> {
        let listings = join_namesakes(listings);
        self.change(|connection| {
            for listing in &listings {
                note_set(connection, listing)?;
            }
            Ok(())
        })
    }

    /// Notes that these stored boards are what their names mean now, that they are in their sets,
    /// and that their versions of their games are the present ones.
    pub fn note_boards<'a>(&self, boards: impl IntoIterator<Item = &'a BoardId>) -> Result<()> {
        let now = to_milliseconds(SystemTime::now());
        self.change(|connection| {
            let mut games = HashSet::new();
            let mut noted = HashSet::new();
            for board in boards {
                if games.insert(&board.game) {
                    game_versions::make_present(connection, &board.game, now)?;
                }
                if noted.insert((&board.game.name, &board.set, &board.name)) {
                    let member = RosterEntry {
                        game: board.game.name.clone(),
                        set: board.set.clone(),
                        name: canonical_name(&board.name).to_owned(),
                        hash: board.hash.0,
                        has_left: false,
                        noted_ms: if board.membership.role == Role::Lapsed {
                            0
                        } else {
                            now
                        },
                    };
                    member.write(connection, i64::MAX)?;
                }
            }
            Ok(())
        })
    }

    /// What the store has noted of a board's set, to be noted in another store.
    pub fn set_listing(&self, board: &BoardId) -> Result<SetListing> {
        self.query(|connection| read_listing(connection, &board.game.name, &board.set))
    }

    /// Takes over what another store has noted, wherever it did so later than this one.
    pub(super) fn import_roster(&self, source: &Self) -> Result<()> {
        type SetRow = (String, String, Option<String>, Option<String>, i64);
        let sets: Vec<SetRow> = source.query(|connection| {
            let mut select =
                connection.prepare("SELECT game, name, own_boards, failure, noted_ms FROM sets")?;
            let rows = select.query_map([], |row| row.try_into())?;
            Ok(rows.collect::<Result<_, _>>()?)
        })?;
        let members = source.query(RosterEntry::all)?;
        self.change(|connection| {
            let mut insert = connection.prepare(
                "INSERT INTO sets VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET own_boards = ?3, failure = ?4, noted_ms = ?5
                 WHERE ?3 IS NOT NULL AND (noted_ms < ?5 OR own_boards IS NULL)",
            )?;
            for set in sets {
                insert.execute(set)?;
            }
            for member in members {
                member.write(connection, member.noted_ms)?;
            }
            Ok(())
        })?;
        self.import_runs(source)?;
        self.import_published(source)?;
        self.import_present_versions(source)
    }
}

impl RosterEntry {
    fn all(connection: &Connection) -> Result<Vec<Self>> {
        let mut select = connection.prepare(
            "SELECT game, board_set, board_name, hash, has_left, noted_ms FROM set_boards",
        )?;
        let members = select.query_map([], |row| {
            let (game, set, name, hash, has_left, noted_ms) = row.try_into()?;
            Ok(Self {
                game,
                set,
                name,
                hash,
                has_left,
                noted_ms,
            })
        })?;
        Ok(members.collect::<Result<_, _>>()?)
    }

    /// Adds the row, and gives its name the same content in other sets. Rows that were noted at
    /// `before_ms` or later stay as they are.
    fn write(&self, connection: &Connection, before_ms: i64) -> Result<()> {
        let values = params![
            self.game,
            self.set,
            self.name,
            self.hash,
            self.has_left,
            self.noted_ms,
            before_ms
        ];
        let insert = "INSERT INTO set_boards VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                      ON CONFLICT DO UPDATE SET hash = ?4, has_left = ?5, noted_ms = ?6
                      WHERE noted_ms < ?7";
        connection.prepare_cached(insert)?.execute(values)?;
        let update = "UPDATE set_boards INDEXED BY set_boards_by_name SET hash = ?4, noted_ms = ?6
                      WHERE game = ?1 AND board_name = ?3 AND board_set != ?2 AND hash != ?4
                        AND NOT ?5 AND noted_ms < ?7";
        connection.prepare_cached(update)?.execute(values)?;
        Ok(())
    }
}

impl SetRoster {
    /// Reads the roster of a board's set.
    fn read(connection: &Connection, board: &BoardId) -> Result<Self> {
        let listing = read_listing(connection, &board.game.name, &board.set)?;
        let members = read_members(connection, &listing)?;
        let own = listing.own.unwrap_or_default();
        let is_own_and_present =
            |(name, hash): &&(String, Option<Fingerprint>)| hash.is_some() && own.contains(name);
        // Until the whole set has been played, no solver can be held to it.
        let is_complete = members.iter().filter(is_own_and_present).count() as u64 == own.count();
        let lapsed = read_lapsed(connection, board)?;
        let mut present: HashMap<_, (Vec<String>, Role)> = HashMap::new();
        for (name, hash) in &members {
            let Some(hash) = hash else { continue };
            let (names, role) = present.entry(*hash).or_default();
            if is_complete && own.contains(name) {
                *role = Role::Own;
            } else if is_complete && names.is_empty() && lapsed.contains(name) {
                *role = Role::Lapsed;
            }
            // Nearly every content has one name, and a set may have a million.
            names.reserve_exact(usize::from(names.is_empty()));
            names.push(name.clone());
        }
        Ok(Self {
            failure: listing.failure,
            names: members.into_iter().collect(),
            present,
        })
    }

    /// Fills in a board's membership, and gives it its present name if its file has been renamed.
    fn describe(&self, board: &mut BoardId) {
        let content = self.names.get(canonical_name(&board.name));
        board.membership.failure = self.failure;
        board.membership.role = match self.present.get(&board.hash) {
            Some((names, role)) => {
                if content != Some(&Some(board.hash)) {
                    board.name.clone_from(&names[0]);
                }
                if names.len() > 1 {
                    board.membership.twins = names.iter().take(MOST_TWINS).cloned().collect();
                }
                *role
            }
            None if content.is_some() => Role::Former,
            None => Role::Further,
        };
    }
}

/// The names of a board's game and set.
fn set_key(board: &BoardId) -> (String, String) {
    (board.game.name.clone(), board.set.clone())
}

/// Lists plays in a set whose board has been mended, if the same solver has played the new content
/// under another set's name only.
fn mended_elsewhere(
    records: &[Record],
    relisted: &[Record],
    rosters: &HashMap<(String, String), SetRoster>,
) -> Vec<Record> {
    let listed = || records.iter().chain(relisted);
    let new_content = |play: &Record| {
        let names = &rosters[&set_key(&play.board)].names;
        let content = (*names.get(canonical_name(&play.board.name))?)?;
        (content != play.board.hash).then_some(content)
    };
    let outdated: Vec<_> = listed()
        .filter_map(|play| Some((play, new_content(play)?)))
        .collect();
    let mut plays_by_content: HashMap<Fingerprint, Vec<&Record>> = outdated
        .iter()
        .map(|&(_, content)| (content, Vec::new()))
        .collect();
    for play in listed() {
        if let Some(plays) = plays_by_content.get_mut(&play.board.hash) {
            plays.push(play);
        }
    }
    let mut mended = Vec::new();
    let mut seen = HashSet::new();
    for (old, content) in outdated {
        let mut successors = plays_by_content[&content]
            .iter()
            .filter(|new| new.entrant == old.entrant && new.conditions == old.conditions);
        if successors.clone().all(|new| new.board.set != old.board.set)
            && let Some(&new) = successors.next()
            && seen.insert((new.id, &old.board.set))
        {
            let mut new = new.clone();
            let board = Arc::make_mut(&mut new.board);
            board.set.clone_from(&old.board.set);
            board.name.clone_from(&old.board.name);
            mended.push(new);
        }
    }
    mended
}

/// Sets of one game and one name are ranked as one, so the boards of all of them are its own.
fn join_namesakes(listings: impl IntoIterator<Item = SetListing>) -> Vec<SetListing> {
    let mut joined: Vec<SetListing> = Vec::new();
    for listing in listings {
        let is_namesake =
            |other: &&mut SetListing| other.set == listing.set && other.game == listing.game;
        let Some(first) = joined.iter_mut().find(is_namesake) else {
            joined.push(listing);
            continue;
        };
        first.is_whole |= listing.is_whole;
        first.failure = first.failure.or(listing.failure);
        if let Some(own) = &listing.own {
            first.own.get_or_insert_default().add_all(own);
        }
    }
    joined
}

fn note_set(connection: &Connection, listing: &SetListing) -> Result<()> {
    let now = to_milliseconds(SystemTime::now());
    let earlier = read_listing(connection, &listing.game, &listing.set)?.own;
    if let Some(own) = listing.own.as_ref().filter(|_| listing.is_whole) {
        drop_unlisted(connection, listing, own, earlier.as_ref())?;
    }
    let own = if listing.is_whole {
        listing.own.as_ref()
    } else {
        earlier.as_ref().or(listing.own.as_ref())
    };
    let values = params![
        listing.game,
        listing.set,
        own.map(serde_json::to_string).transpose()?,
        listing.failure.map(game_versions::word).transpose()?,
        if listing.is_whole { now } else { 0 }
    ];
    let insert = "INSERT INTO sets VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
                  SET own_boards = ?3, failure = ?4, noted_ms = iif(?5 = 0, noted_ms, ?5)";
    connection.execute(insert, values)?;
    Ok(())
}

/// Marks the boards that have left a set, which listed `earlier` and now lists `own`.
fn drop_unlisted(
    connection: &Connection,
    listing: &SetListing,
    own: &BoardNames,
    earlier: Option<&BoardNames>,
) -> Result<()> {
    let now = to_milliseconds(SystemTime::now());
    let mut update = connection.prepare_cached(
        "UPDATE set_boards SET has_left = 1, noted_ms = ?4
         WHERE game = ?1 AND board_set = ?2 AND board_name = ?3",
    )?;
    for (name, hash) in read_members(connection, listing)? {
        let was_own = earlier.is_some_and(|earlier| earlier.contains(&name));
        let is_further_seed = own.shares_generator_with(&name) && !was_own;
        if hash.is_some() && !own.contains(&name) && !is_further_seed {
            update.execute(params![listing.game, listing.set, name, now])?;
        }
    }
    Ok(())
}

fn read_listing(connection: &Connection, game: &str, set: &str) -> Result<SetListing> {
    let select = "SELECT own_boards, failure FROM sets WHERE game = ?1 AND name = ?2";
    let mut select = connection.prepare_cached(select)?;
    let row = select.query_row([game, set], |row| row.try_into());
    let (own, failure): (Option<String>, Option<String>) = row.optional()?.unwrap_or_default();
    Ok(SetListing {
        set: set.to_owned(),
        game: game.to_owned(),
        failure: failure.as_deref().map(FailureRule::parse).transpose()?,
        own: own.as_deref().map(serde_json::from_str).transpose()?,
        is_whole: false,
    })
}

/// The names in a board's set that no run has played or reused since the last run on the whole set.
fn read_lapsed(connection: &Connection, board: &BoardId) -> Result<HashSet<String>> {
    let mut select = connection.prepare_cached(
        "SELECT board_name FROM set_boards WHERE game = ?1 AND board_set = ?2
           AND noted_ms < (SELECT noted_ms FROM sets WHERE game = ?1 AND name = ?2)",
    )?;
    let names = select.query_map([&board.game.name, &board.set], |row| row.get(0))?;
    Ok(names.collect::<Result<_, _>>()?)
}

/// A set's names in order, each with its content unless it has left the set.
fn read_members(
    connection: &Connection,
    listing: &SetListing,
) -> Result<Vec<(String, Option<Fingerprint>)>> {
    let mut select = connection.prepare_cached(
        "SELECT board_name, iif(has_left, NULL, hash) FROM set_boards
         WHERE game = ?1 AND board_set = ?2 ORDER BY length(board_name), board_name",
    )?;
    let members = select.query_map([&listing.game, &listing.set], |row| {
        let (name, hash): (String, Option<[u8; 32]>) = row.try_into()?;
        Ok((name, hash.map(Fingerprint)))
    })?;
    Ok(members.collect::<Result<_, _>>()?)
}
