//! `solve --smallest`.

use polycover::{Boards, Outline, Question, Record, Result, Settings};

use super::method::on_interrupt;
use super::present::Presenter;
use super::progress::Job;
use super::solve::Args;
use super::{Exit, output, reading};

pub fn run(
    args: &Args,
    outline: Option<Outline>,
    question: &Question,
    settings: &Settings,
) -> Result<Exit> {
    let (source, keys) = (&args.source, question.pose(args.source.details.keys()));
    let is_stated = keys.board.is_some() || keys.set.is_some() || !keys.pieces.is_empty();
    let file =
        (source.file.is_some() || !is_stated).then(|| source.state(keys.clone())).transpose()?;
    let boards = Boards::stated(&keys, file.map(|(_, cases)| cases), outline, &reading::limits())?;
    let limits = args.method.resources.limits(&on_interrupt());
    let mut presenter = Presenter::new(&args.style)?;
    presenter.address_a_person(true);
    let job = Job::start(0, String::new);
    let boards = boards.inspect(move |board| job.update(|| format!("board {board}")));
    let smallest = question.smallest(boards, settings, &limits)?;
    if let Some(board) = &smallest.stopped_before {
        output::note(format_args!("stopped before board {board}"));
    }
    presenter.print(Record::new(&smallest).asking(question), || format!("{smallest}\n"))?;
    if let Some((case, answer)) = &smallest.found {
        presenter.draw_if_wanted(&case.problem, answer)?;
        presenter.answer(&smallest.to_string(), &case.problem, answer)?;
    }
    presenter.stopped_if(!smallest.status.is_final());
    if smallest.status.is_final() && !args.style.json && smallest.refuted > 0 {
        let other = if smallest.found.is_some() { "smaller" } else { "other" };
        output::note(format_args!("boards refuted: {}; no {other} one is left", smallest.refuted));
    }
    presenter.caveat_if(smallest.rests_on_solver, "that a board is refuted is the solver's word");
    presenter.finish()
}
