//! Notes on right answers that could mislead, because the question may not be the one meant.
//!
//! A note never changes a result and never solves anything. Each kind is given once a run, for the
//! first case that earns it. The judges' formats fix their own rules, so their cases earn none.

mod areas;
mod likeness;

use polycover::input::{self, Format};
use polycover::{Count, Grid, Moves, Problem, Puzzle, Solution, Status, Verified};

use self::areas::Areas;
use self::likeness::Likeness;
use super::output;
use super::source::{Case, Details};

/// What the notes need to know of an answer.
#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// There is no solution, for this reason if there is a simple one.
    Impossible(Option<&'a str>),
    /// The best packing, or a tiling.
    Best(&'a Verified),
    /// All solutions were counted or listed, and there are some.
    Counted,
    /// The run was stopped, or had listed enough.
    Partial,
}

impl<'a> Outcome<'a> {
    pub fn of_solution(solution: &'a Solution) -> Self {
        match (solution.status, &solution.packing) {
            (Status::Infeasible, _) => Self::Impossible(solution.reason.as_deref()),
            (Status::Optimal, Some(packing)) => Self::Best(packing),
            _ => Self::Partial,
        }
    }

    pub fn of_count(count: &'a Count) -> Self {
        Self::of_census(count.is_complete, count.to_u64() == Some(0), count.reason.as_deref())
    }

    pub fn of_census(is_complete: bool, is_empty: bool, reason: Option<&'a str>) -> Self {
        match (is_complete, is_empty) {
            (false, _) => Self::Partial,
            (true, true) => Self::Impossible(reason),
            (true, false) => Self::Counted,
        }
    }
}

type Rule = fn(&mut Likeness, &Puzzle, Outcome) -> Option<String>;

pub struct Notes {
    /// The rules that apply to this input and have not spoken yet.
    rules: Vec<Rule>,
    likeness: Likeness,
}

impl Notes {
    /// Gives the notes on `--piece` at once. `format` is that of the file, if there is one.
    pub fn new(details: &Details, format: Option<Format>) -> Self {
        // On the other grids, spaces are how a drawing is lined up.
        let mut specs =
            details.piece.iter().filter(|_| details.grid.is_none_or(|it| it == Grid::Square));
        if let Some(note) = specs.find_map(|spec| spaces_in_drawing(spec)) {
            output::note(format_args!("note: {note}"));
        }
        let is_puzzle_file = matches!(format, Some(Format::Toml | Format::Json));
        let is_puzzle = is_puzzle_file || format.is_none();
        let rules: [(bool, Rule); 4] = [
            (is_puzzle_file, |_, puzzle, outcome| hashes_block(puzzle, outcome)),
            (is_puzzle, |likeness, puzzle, _| listed_twice(likeness, puzzle)),
            (is_puzzle && details.goal.is_none(), |_, puzzle, outcome| left_over(puzzle, outcome)),
            (is_puzzle && details.moves.is_none(), flipping),
        ];
        let rules = rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule));
        Self { rules: rules.collect(), likeness: Likeness::default() }
    }

    /// To be called once the answer to `case` is printed.
    pub fn after(&mut self, case: &Case, outcome: Outcome) {
        let Problem::Board(puzzle) = &case.problem else { return };
        self.rules.retain(|rule| {
            let note = rule(&mut self.likeness, puzzle, outcome);
            note.map(|note| output::note(format_args!("note: case {}: {note}", case.number)))
                .is_none()
        });
    }
}

/// For `solve`, whose number looks like the judge's answer and is not.
pub fn judge_wants_a_count(details: &Details, format: Option<Format>) {
    if format == Some(Format::Boardcover) && details.goal.is_none() {
        output::note(
            "note: `solve` prints the number of pieces in one tiling; the BOARDCOVER judge wants \
             the number of tilings, which `polycover count` prints",
        );
    }
}

/// Spaces may have been meant as gaps, unless dots fill the drawing out to a rectangle.
fn spaces_in_drawing(spec: &str) -> Option<String> {
    let rows = spec.split(['/', '|', '\n']);
    let mut widths = rows.map(|row| row.chars().filter(|c| !c.is_whitespace()).count());
    let first = widths.next()?;
    let is_padded = spec.contains('.') && widths.all(|width| width == first);
    if !spec.contains('#') || !spec.contains(' ') || is_padded {
        return None;
    }
    let read = |spec: String| Some(input::pieces(&[spec]).ok()?.pop()?.shape);
    let shape = read(spec.into())?;
    (read(spec.replace(' ', ".")).as_ref() != Some(&shape)).then(|| {
        let (spec, drawn) = (spec.escape_debug(), likeness::drawn(&shape));
        format!("--piece '{spec}' was read as '{drawn}'; write `.`, not a space, for a gap")
    })
}

fn hashes_block(puzzle: &Puzzle, outcome: Outcome) -> Option<String> {
    let has_no_solution = matches!(outcome, Outcome::Impossible(_));
    areas::seems_drawn_in_hashes(puzzle, has_no_solution).map(|Areas { open, blocked, .. }| {
        format!(
            "on a board `#` blocks a cell and `.` is free, unlike in a shape; this board has \
             {open} free and {blocked} blocked"
        )
    })
}

fn listed_twice(likeness: &mut Likeness, puzzle: &Puzzle) -> Option<String> {
    let [first, second] = likeness.twins(puzzle)?.map(|piece| piece.name.escape_debug());
    Some(format!(
        "pieces `{first}` and `{second}` have the same shape, so swapping them makes another \
         solution; to treat them as alike, list the shape once (a file says how many with `copies`)"
    ))
}

fn left_over(puzzle: &Puzzle, outcome: Outcome) -> Option<String> {
    if !puzzle.goal().needs_tiling() || !matches!(outcome, Outcome::Impossible(_)) {
        return None;
    }
    let Areas { most, to_cover, required, .. } = Areas::of(puzzle);
    let most = most.filter(|most| (required..to_cover).contains(most))?;
    Some(format!(
        "a tiling leaves no cell empty, and the pieces cover only {most} of {to_cover}; \
         `--goal pack` lets cells stay empty"
    ))
}

fn flipping(likeness: &mut Likeness, puzzle: &Puzzle, outcome: Outcome) -> Option<String> {
    // On a solid board a flat piece turns over anyway, and no real piece can be mirrored.
    if puzzle.moves() != Moves::Rotate || puzzle.board().is_solid() {
        return None;
    }
    let could_change = match outcome {
        Outcome::Impossible(reason) => !reason.is_some_and(holds_for_mirror_images),
        Outcome::Best(packing) => areas::leaves_out_what_has_room(puzzle, packing),
        Outcome::Counted => true,
        Outcome::Partial => false,
    };
    let piece = could_change.then(|| likeness.one_sided(puzzle))??;
    Areas::of(puzzle).add_up().then(|| {
        format!(
            "pieces were turned but never flipped over, and `{}` differs from its mirror image; \
             `--moves flip` allows both sides",
            piece.name.escape_debug()
        )
    })
}

/// A mirror image has the same area, and covers the same shades of a chessboard or of straight
/// stripes.
fn holds_for_mirror_images(reason: &str) -> bool {
    ["the areas differ", "like a chessboard", "whose row is", "whose column is"]
        .iter()
        .any(|argument| reason.contains(argument))
}
