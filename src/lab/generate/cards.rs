//! Puzzles with some pieces placed, so that exactly one solution is left and every clue is needed.
//!
//! A card starts as a random solution. Its pieces are taken off in a random order, and put back if a
//! second solution appears. Fewer clues never mean fewer solutions, so one pass is enough.
//!
//! Tilings come from a search in random order, which needs no count. Once that fails, and for best
//! packings, they are uniform draws.

use std::collections::HashSet;

use itertools::Itertools;

use crate::checker::{Verified, verify_answer};
use crate::engine::{self, Settings};
use crate::puzzle::{Goal, Placement, Problem, Puzzle};
use crate::reduce::{Reduction, obstruction};
use crate::run::{Question, Solutions};
use crate::support::{Error, Limits, Random, Result, Watch, named_enum, refuse};

/// After so many draws in a row without a new card, a puzzle is taken to have no more.
const PATIENCE: usize = 300;
const ADVICE: &str = "`goal = pack` takes the best packings";
const NO_TILING: &str = "the puzzle has no tiling";

named_enum! {
    /// How hard a [`Card`] is, by its dead ends.
    Grade, "grade" {
        /// Fewer than 10.
        Easy = "easy",
        /// Fewer than 100.
        Medium = "medium",
        /// Fewer than 1,000.
        Hard = "hard",
        /// More.
        Expert = "expert",
    }
}

/// A puzzle with exactly one solution, and several once any clue is taken away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Card {
    /// The clues are its placed pieces, beside any that the puzzle came with. Its title has its
    /// number and its grade.
    pub puzzle: Puzzle,
    /// The solution.
    pub solution: Verified,
    /// How hard it is.
    pub grade: Grade,
    /// Those of a search that tries every way, always at the cell or piece with the fewest. It
    /// gives up at [`Self::MOST_DEAD_ENDS`].
    pub dead_ends: u64,
}

impl Card {
    /// Where counting dead ends stops.
    pub const MOST_DEAD_ENDS: u64 = 100_000;
}

/// Different cards for a board puzzle, the same for a seed on every machine. The solutions are its
/// tilings, or under another goal its optimal packings.
///
/// The iterator ends when new cards no longer turn up, or after an error. That is
/// [`Error::Stopped`] at the time limit, which is for all cards together.
///
/// ```
/// use polycover::{Goal, Limits, Puzzle, Settings, generate, input};
///
/// let puzzle = Puzzle::new(input::board("4x6")?, input::pieces(&["L3".into()])?)?;
/// let problem = puzzle.with_goal(Goal::Tile).into();
/// for card in generate::cards(&problem, 1, &Settings::default(), &Limits::default())?.take(3) {
///     assert!(!card?.puzzle.placed().is_empty());
/// }
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn cards(
    problem: &Problem,
    seed: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<impl Iterator<Item = Result<Card>> + use<>> {
    let Problem::Board(puzzle) = problem else {
        let cause = "cards need a board puzzle; hole filling and matrices have no placed pieces";
        return Err(Error::Unsupported(cause.into()));
    };
    let (mut random, settings) = (Random::new(seed), settings.clone().unchecked());
    let (draws, watch) = (Question::default().with_random(random.bits()), limits.start());
    // A stop is for the iterator to tell.
    let tilings = match (puzzle.goal() == Goal::Tile).then(|| Reduction::new(problem, &watch)) {
        Some(Err(Error::Stopped)) => None,
        tilings => tilings.transpose()?,
    };
    if let Some(reason) = tilings.as_ref().and_then(|whole| obstruction(problem, whole, &watch)) {
        refuse!("there is no card: {NO_TILING} ({reason}); {ADVICE}");
    }
    let (draws, dealt) = (draws.solutions(problem, &settings, limits), HashSet::new());
    let (puzzle, limits) = (puzzle.clone(), limits.clone());
    let mut dealer = Dealer { puzzle, tilings, draws, random, dealt, settings, limits, watch };
    let deck = std::iter::from_fn(move || dealer.deal().transpose());
    Ok(deck.fuse().take_while_inclusive(Result::is_ok))
}

struct Dealer {
    puzzle: Puzzle,
    /// While a search finds them.
    tilings: Option<Reduction>,
    draws: Solutions,
    random: Random,
    dealt: HashSet<Vec<Placement>>,
    settings: Settings,
    limits: Limits,
    watch: Watch,
}

impl Dealer {
    fn deal(&mut self) -> Result<Option<Card>> {
        let mut cause = match self.puzzle.goal() {
            Goal::Tile => &*format!("{NO_TILING}; {ADVICE}"),
            _ => "the puzzle has no solution",
        };
        for _ in 0..PATIENCE {
            let Some(solution) = self.solution()? else { break };
            if let Some(puzzle) = self.with_needed_clues(&solution)?
                && self.dealt.insert(puzzle.placed().to_vec())
            {
                return self.graded(puzzle, solution).map(Some);
            }
            cause =
                "each solution that was drawn has room for a further piece that changes nothing";
        }
        if self.dealt.is_empty() { refuse!("there is no card: {cause}") } else { Ok(None) }
    }

    fn solution(&mut self) -> Result<Option<Vec<Placement>>> {
        self.watch.check()?;
        if let Some(whole) = &self.tilings
            && let Some(found) =
                engine::lucky_solution(&whole.cover, &mut self.random, &self.watch)?
        {
            return Ok(Some(whole.placements(found)));
        }
        self.tilings = None;
        Ok(self.draws.next().transpose()?.map(|drawn| drawn.placements().to_vec()))
    }

    /// `None` if even all its pieces leave another solution.
    fn with_needed_clues(&mut self, solution: &[Placement]) -> Result<Option<Puzzle>> {
        let Some(mut card) = self.if_unique(solution.to_vec())? else { return Ok(None) };
        let mut clues = card.placed().to_vec();
        clues.retain(|clue| !self.puzzle.is_placed(clue.piece, &clue.cells));
        self.random.shuffle(&mut clues);
        for clue in clues {
            let others = card.placed().iter().filter(|&other| *other != clue);
            card = self.if_unique(others.cloned().collect())?.unwrap_or(card);
        }
        Ok(Some(card))
    }

    fn if_unique(&self, placed: Vec<Placement>) -> Result<Option<Puzzle>> {
        let puzzle = self.puzzle.clone().with_placed(placed)?;
        let limits = self.watch.time_left().into_iter().fold(self.limits.clone(), Limits::time);
        let question = Question::default().with_limit(2);
        let count = question.count(&puzzle.clone().into(), &self.settings, &limits)?;
        match count.to_u64() {
            _ if count.was_stopped => Err(Error::Stopped),
            Some(0) => Err(Error::Rejected("a card has lost its solution".into())),
            solutions => Ok((solutions == Some(1)).then_some(puzzle)),
        }
    }

    fn graded(&self, puzzle: Puzzle, solution: Vec<Placement>) -> Result<Card> {
        let problem = &Problem::from(puzzle.clone());
        let target = if puzzle.goal() == Goal::Tile { 0 } else { problem.worth_of(&solution) };
        let cover = Reduction::new(problem, &self.watch)?.cover;
        let dead_ends =
            engine::dead_ends(&cover, target as i64, Card::MOST_DEAD_ENDS, &self.watch)?;
        let grade = Grade::ALL[(dead_ends.max(1).ilog10() as usize).min(Grade::ALL.len() - 1)];
        let name = puzzle.title().map_or("Card".into(), |title| format!("{title}, card"));
        let more = if dead_ends == Card::MOST_DEAD_ENDS { " or more" } else { "" };
        let noun = if dead_ends == 1 { "dead end" } else { "dead ends" };
        let title = format!("{name} {}: {grade}, {dead_ends}{more} {noun}", self.dealt.len());
        let solution = verify_answer(problem, solution)?;
        Ok(Card { puzzle: puzzle.with_title(title), solution, grade, dead_ends })
    }
}
