//! Shows the answers to each case side by side, the evidence where they differ, and what many
//! verdicts come to.

use itertools::{Itertools, chain};
use polycover::Result;
use polycover::check::{Answer, Entry, Fault, Row, Verdict};
use polycover::render::{Align, Table};
use serde::Serialize;

use crate::cli::present::Printer;
use crate::cli::{Exit, advice, output, present, record, words};

#[derive(Serialize)]
pub struct Record<'a> {
    pub schema: u32,
    pub case: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<&'a str>,
    pub verdict: Verdict,
    /// Of the formula that a solver under test got.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<&'a str>,
    pub answers: Vec<Said<'a>>,
}

#[derive(Serialize)]
pub struct Said<'a> {
    pub name: String,
    pub answer: String,
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'a str>,
    /// Only in a disagreement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<record::Pieces<'a>>,
}

fn cell(row: &Row, answer: &Answer) -> String {
    match answer {
        Answer::Solved(solution) => words::verdict(&row.problem, solution),
        Answer::Counted(count) => words::count(count),
        Answer::Claimed(line) => line.clone(),
        _ => if answer.fault().is_some() { "wrong" } else { "n/a" }.into(),
    }
}

fn json(row @ &Row { case, verdict, .. }: &Row) -> String {
    let answers = row.entries.iter().map(|Entry { label, answer, time, .. }| {
        let packing = answer.packing().filter(|_| verdict == Verdict::Disagree);
        let pieces = packing.map(|packing| record::Pieces::new(&row.problem, Some(packing)));
        let (name, seconds, note) = (label.clone(), time.map(record::seconds), answer.note());
        Said { name, answer: cell(row, answer), seconds, fault: None, note, pieces }
    });
    let (schema, answers) = (record::SCHEMA, answers.collect());
    record::line(&Record { schema, case, file: None, verdict, status: None, answers })
}

fn evidence(row: &Row) -> String {
    let exhibit = |Entry { label, answer, .. }: &Entry| match answer.packing() {
        None => format!("{label}: {}\n", answer.fault().unwrap_or(&cell(row, answer))),
        packing => present::exhibit(label, &row.problem, packing),
    };
    let exhibits = row.entries.iter().map(exhibit).join("");
    format!("\nCase {}: the answers disagree.\n{exhibits}", row.case)
}

pub fn print(printer: &mut Printer, rows: &[Row], as_json: bool) -> Result<()> {
    if as_json {
        return printer.print(&rows.iter().map(json).join(""));
    }
    let first = rows.iter().take(1).flat_map(|row| &row.entries);
    let names = first.flat_map(|entry| chain([&*entry.label], entry.time.map(|_| "seconds")));
    let columns = chain(["case"], names).map(|name| (name, Align::Right));
    let mut table = Table::new(columns.chain([("verdict", Align::Left)]));
    for row in rows {
        let cells = row.entries.iter().flat_map(|Entry { answer, time, .. }| {
            chain([cell(row, answer)], time.map(|time| format!("{:.3}", time.as_secs_f64())))
        });
        table.push(chain!([row.case.to_string()], cells, [row.verdict.to_string()]));
    }
    let mut evidence = rows.iter().filter(|row| row.verdict == Verdict::Disagree).map(evidence);
    printer.print(&(table.terminal() + &evidence.join("")))?;
    let excuses = rows.iter().flat_map(|row| &row.entries).filter_map(|entry| {
        let Answer::Unable(why) = &entry.answer else { return None };
        Some(format!("note: {}: {}", entry.label, advice::in_flags(why)))
    });
    excuses.sorted().dedup().for_each(output::note);
    Ok(())
}

/// The first few of `numbers`.
pub fn listed(numbers: &[usize]) -> String {
    const MOST: usize = 10;
    let named = numbers.iter().take(MOST).join(", ");
    if numbers.len() > MOST { format!("{named} and {} more", numbers.len() - MOST) } else { named }
}

/// The last line of a run, which has these words for good and bad `verdicts`.
pub fn tally(verdicts: &[Verdict], good: &str, bad: &str) -> String {
    let [agreed, wrong, open] = [Verdict::Agree, Verdict::Disagree, Verdict::Inconclusive]
        .map(|verdict| verdicts.iter().filter(|&&each| each == verdict).count());
    format!("{agreed} {good}, {wrong} {bad}, {open} inconclusive\n")
}

/// The exit status of a run, of whose `count` cases these were done.
pub fn exit(verdicts: &[Verdict], count: usize) -> Exit {
    if verdicts.len() < count {
        output::note(format_args!("interrupted after {} of {count} cases", verdicts.len()));
    }
    match verdicts.iter().max() {
        Some(Verdict::Disagree) => Exit::Failed,
        None | Some(Verdict::Agree) if verdicts.len() >= count => Exit::Answered,
        _ => Exit::Stopped,
    }
}
