//! What `solve --hint` prints. The solution behind a hint stays hidden.

use polycover::render::visible;
use polycover::{
    Certainty, Goal, Hint, Placement, Problem, Question, Result, Symmetry, Verified, verify_answer,
};
use serde::Serialize;

use super::notes::Outcome;
use super::present::{Presenter, check_room_to_draw, drawing, row, title};
use super::source::Case;
use super::{Exit, output, record, wanted};

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    case: usize,
    #[serde(flatten)]
    label: record::Label<'a>,
    hint: Certainty,
    piece: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<Symmetry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<polycover::Proof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

pub fn outcome(hint: &Hint) -> Outcome<'_> {
    match hint.certainty {
        Certainty::Infeasible => Outcome::Impossible(hint.reason.as_deref()),
        // As with a count, more moves could make more solutions, and so another answer.
        Certainty::Forced => Outcome::Counted,
        _ => Outcome::Partial,
    }
}

pub fn show(
    presenter: &mut Presenter,
    case: &Case,
    question: &Question,
    hint: &Hint,
) -> Result<()> {
    let (verdict, is_json) = (verdict(&case.problem, question, hint), presenter.style.json);
    presenter.printer.print_with(|| match is_json {
        true => record::line(&Record {
            schema: record::SCHEMA,
            case: case.number,
            label: record::Label::of(case),
            hint: hint.certainty,
            piece: piece_record(&case.problem, hint),
            symmetric: question.symmetry,
            proof: hint.rests_on_solver.then_some(polycover::Proof::Solver),
            reason: hint.reason.as_deref(),
        }),
        false => row(case, &verdict, true),
    })?;
    if let Some((eased, picture)) = picture(&case.problem, hint)? {
        if !is_json {
            check_room_to_draw(&eased)?;
            presenter.printer.print_with(|| drawing(&eased, &picture) + "\n")?;
        }
        presenter.answer(&format!("{}: hint", title(case)), &eased, &picture)?;
    } else if presenter.style.show && hint.piece().is_some() {
        output::note(format_args!("note: case {}: an option has no picture", case.number));
    }
    if let Some(reason) = hint.reason.as_ref().filter(|_| !is_json) {
        output::note(format_args!("case {}: {reason}", case.number));
    }
    if !hint.certainty.is_final() {
        presenter.end_with(Exit::Stopped);
    }
    Ok(())
}

/// One filled hole is an answer as it stands, so hole filling needs no easing.
fn picture(problem: &Problem, hint: &Hint) -> Result<Option<(Problem, Verified)>> {
    match (problem, hint.piece()) {
        (Problem::Holes(_), Some((_, piece))) => {
            Ok(Some((problem.clone(), verify_answer(problem, vec![piece.clone()])?)))
        }
        _ => hint.picture(problem),
    }
}

/// The piece as the record of a whole solution has it.
fn piece_record(problem: &Problem, hint: &Hint) -> Option<serde_json::Value> {
    let (solution, (_, piece)) = (hint.solution.as_ref()?, hint.piece()?);
    let index = solution.placements().iter().position(|own| own == piece)?;
    let mut all = serde_json::to_value(record::Pieces::new(problem, Some(solution))).ok()?;
    Some(all.get_mut(index)?.take())
}

fn verdict(problem: &Problem, question: &Question, hint: &Hint) -> String {
    let best = if problem.goal() == Goal::Tile { "" } else { "best " };
    let symmetry = question.symmetry.map(|kind| format!(" with {kind} symmetry"));
    let noun = format!("{best}solution{}", symmetry.unwrap_or_default());
    let piece = hint.piece().map_or(String::new(), |(name, place)| describe(problem, name, place));
    match hint.certainty {
        Certainty::Forced => format!("every {noun} has {piece}"),
        Certainty::Possible => format!("some {noun} has {piece}; no piece is in all"),
        Certainty::Unsettled => format!("some {noun} has {piece}; stopped before more was known"),
        Certainty::Solved => format!("the board as it stands is a {noun}"),
        Certainty::Infeasible => wanted::no_solution(question, problem.goal()),
        _ => "unknown".into(),
    }
}

fn describe(problem: &Problem, name: &str, place: &Placement) -> String {
    visible(&match (problem, problem.board()) {
        (Problem::Matrix(matrix), _) => {
            format!("option {name} ({})", matrix.option_words(place.piece).join(" "))
        }
        (_, board) => {
            let cells = place.cells.iter().filter_map(|&cell| Some(board?.coordinates(cell)));
            let cells: Vec<String> = cells.map(|cell| format!("{cell:?}")).collect();
            format!("`{name}` on {}", cells.join(" "))
        }
    })
}
