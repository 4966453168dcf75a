//! Shows the answers to each case side by side, and the evidence where they differ.

use std::collections::BTreeSet;

use polycover::check::{Answer, Entry, Question, Verdict, verdict};
use polycover::render::{Align, Table};
use polycover::{Problem, Result};
use serde::Serialize;

use crate::cli::present::Printer;
use crate::cli::{count, output, present, record};

pub struct Row {
    pub case: usize,
    pub problem: Problem,
    pub entries: Vec<Entry>,
    pub verdict: Verdict,
}

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    case: usize,
    verdict: Verdict,
    answers: Vec<Said<'a>>,
}

#[derive(Serialize)]
struct Said<'a> {
    name: &'a str,
    answer: String,
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    /// Only in a disagreement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pieces: Option<record::Pieces<'a>>,
}

impl Row {
    pub fn new(case: usize, problem: Problem, question: Question, entries: Vec<Entry>) -> Self {
        Self { case, verdict: verdict(&problem, question, &entries), problem, entries }
    }

    fn cell(&self, answer: &Answer) -> String {
        match answer {
            Answer::Solved(solution) => present::verdict(&self.problem, solution),
            Answer::Counted(count) => count::verdict(count),
            Answer::Claimed(line) => line.clone(),
            Answer::Wrong(_) => "wrong".into(),
            _ => "n/a".into(),
        }
    }

    pub fn json(&self) -> String {
        let said = |entry| {
            let Entry { label, answer, time, .. }: &Entry = entry;
            let (note, packing) = match answer {
                Answer::Wrong(note) | Answer::Unable(note) => (Some(note.as_str()), None),
                Answer::Solved(solution) if self.verdict == Verdict::Disagree => {
                    (None, solution.packing.as_ref())
                }
                _ => (None, None),
            };
            let pieces = packing.map(|packing| record::Pieces::new(&self.problem, Some(packing)));
            Said {
                name: label,
                answer: self.cell(answer),
                seconds: time.map(record::seconds),
                note,
                pieces,
            }
        };
        let answers = self.entries.iter().map(said).collect();
        record::line(&Record {
            schema: record::SCHEMA,
            case: self.case,
            verdict: self.verdict,
            answers,
        })
    }

    fn evidence(&self) -> String {
        let exhibit = |Entry { label, answer, .. }: &Entry| match answer {
            Answer::Solved(solution) if solution.packing.is_some() => {
                present::exhibit(label, &self.problem, solution.packing.as_ref())
            }
            Answer::Wrong(fault) => format!("{label}: {fault}\n"),
            other => format!("{label}: {}\n", self.cell(other)),
        };
        format!("\nCase {}: the answers disagree.\n", self.case)
            + &String::from_iter(self.entries.iter().map(exhibit))
    }
}

pub fn print(printer: &mut Printer, rows: &[Row], as_json: bool) -> Result<()> {
    if as_json {
        return printer.print(&String::from_iter(rows.iter().map(Row::json)));
    }
    let mut columns = vec![("case", Align::Right)];
    for entry in rows.iter().take(1).flat_map(|row| &row.entries) {
        columns.push((&entry.label, Align::Right));
        columns.extend(entry.time.map(|_| ("seconds", Align::Right)));
    }
    let mut table = Table::new(columns.into_iter().chain([("verdict", Align::Left)]));
    let mut excuses = BTreeSet::new();
    for row in rows {
        let mut cells = vec![row.case.to_string()];
        for entry in &row.entries {
            cells.push(row.cell(&entry.answer));
            cells.extend(entry.time.map(|time| format!("{:.3}", time.as_secs_f64())));
            if let Answer::Unable(why) = &entry.answer {
                let why = crate::cli::advice::in_flags(why);
                excuses.insert(format!("note: {}: {why}", entry.label));
            }
        }
        table.push(cells.into_iter().chain([row.verdict.to_string()]));
    }
    let evidence = rows.iter().filter(|row| row.verdict == Verdict::Disagree).map(Row::evidence);
    printer.print(&(table.terminal() + &String::from_iter(evidence)))?;
    excuses.into_iter().for_each(output::note);
    Ok(())
}
