//! `polycover check` on the cases of an input.

use itertools::Itertools;
use polycover::check::{self, Row, Verdict};
use polycover::generate::broken_promise;
use polycover::input::{self, Case, Format};
use polycover::{Cancel, Goal, Limits, Problem, Result, Settings};

use super::{Args, table};
use crate::cli::decode::read_text;
use crate::cli::method::{on_interrupt, words};
use crate::cli::present::Printer;
use crate::cli::{Exit, cases, output};

pub fn run(args: &Args) -> Result<Exit> {
    let (format, rows) = rows(args, on_interrupt)?;
    // The work is done, so a closed pipe must not hide the verdict from the exit status.
    table::print(&mut Printer::new(true), &rows, args.json)?;
    if let Some(format) = format.filter(|_| args.expect.is_some() && args.program.is_none()) {
        let disputed = rows.iter().filter(|row| row.verdict == Verdict::Disagree);
        warn_of_broken_promises(disputed.map(|row| (row.case, &row.problem)), format);
    }
    Ok(table::exit(&rows.iter().map(|row| row.verdict).collect_vec(), 0))
}

/// Runs the cases of the input. `cancel` is called once that is read.
pub fn rows(args: &Args, cancel: impl FnOnce() -> Cancel) -> Result<(Option<Format>, Vec<Row>)> {
    let (format, cases) = args.source.read(if args.counts() { Goal::Tile } else { Goal::Pack })?;
    let expected = args.expect.as_deref().map(|path| read_text(Some(path))).transpose()?;
    let question = args.question(format);
    let contenders = args.contenders(question, Settings::default())?;
    let limits = args.resources.limits(&cancel());
    let (mut outsiders, mut rows) = (Vec::new(), Vec::new());
    if let Some(text) = expected {
        let alone = args.source.details.case.map(|number| vec![check::claim(&text, number)]);
        let answers = alone.unwrap_or_else(|| check::claims(&text, cases.len()));
        outsiders.push(answers.into_iter().map(|answer| answer.by("expected")).collect());
    }
    if let Some(line) = &args.program {
        let problems = cases.iter().map(|case| case.problem.clone()).collect_vec();
        let format = format.map_or_else(|| input::write(&problems).map(|it| it.0), Ok)?;
        warn_of_broken_promises(cases.iter().map(|case| (case.number, &case.problem)), format);
        outsiders.push(check::run_program(&words("--program", line)?, &problems, format, &limits)?);
    }
    let work = |case: &Case, limits: &Limits| {
        let at = cases.partition_point(|other| other.number < case.number);
        let theirs = outsiders.iter().map(|answers| answers[at].clone());
        Row::new(case.number, &case.problem, question, &contenders, theirs, limits)
    };
    cases::in_order(&cases, &limits, work, |_, row| {
        rows.push(row);
        Ok(())
    })?;
    Ok((format, rows))
}

/// A line for each promise of the judge that some of the numbered `cases` break.
fn warn_of_broken_promises<'a>(cases: impl Iterator<Item = (usize, &'a Problem)>, format: Format) {
    let broken = cases.filter_map(|(number, it)| Some((broken_promise(it, format)?, number)));
    for (promise, numbers) in broken.into_group_map().into_iter().sorted() {
        let cases = match table::listed(&numbers) {
            one if numbers.len() == 1 => format!("case {one} is"),
            several => format!("cases {several} are"),
        };
        output::note(format_args!(
            "warning: {cases} past the limits of the {format} judge, which promises {promise}; a \
             program that it accepts may fail there"
        ));
    }
}
