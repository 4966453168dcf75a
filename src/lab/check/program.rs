//! Answers from someone's own judge solution: a program, or a file that it wrote.

use std::ffi::OsString;

use super::{Answer, Entry, NO_SOLUTION};
use crate::input::{self, Format};
use crate::lab::trial::await_signal;
use crate::puzzle::Problem;
use crate::support::{Error, Limits, Result, child};

const LABEL: &str = "program";

/// The answers in `text`, a line each, for `cases` cases. Too few or too many are wrong answers.
pub fn claims(label: &str, text: &str, cases: usize) -> Vec<Entry> {
    let answers = split(text, Some(cases));
    let entry = |index: usize| {
        let mut entry = claimed(label, answers.get(index));
        if index + 1 == cases && answers.len() > cases {
            entry.answer = Answer::Wrong(format!("{} answers for {cases} cases", answers.len()));
        }
        entry
    };
    (0..cases).map(entry).collect()
}

/// The answer to case `number`, counted from 1. `text` holds it alone, or the answers to all cases.
pub fn claim(label: &str, text: &str, number: usize) -> Entry {
    match &split(text, None)[..] {
        [alone] => claimed(label, Some(alone)),
        all => claimed(label, number.checked_sub(1).and_then(|index| all.get(index))),
    }
}

fn claimed(label: &str, line: Option<&String>) -> Entry {
    let shown = |line: &String| line.chars().filter(|c| !c.is_control()).take(1000).collect();
    let answer =
        line.map_or(Answer::Wrong("no answer".into()), |line| Answer::Claimed(shown(line)));
    Entry { label: label.into(), answer, time: None }
}

/// An answer a line, or all of them on one line, where `no tiling` is still one answer.
fn split(text: &str, cases: Option<usize>) -> Vec<String> {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let lines: Vec<_> = lines.filter(|words| !words.is_empty()).collect();
    if let [words] = &lines[..] {
        let phrases = words.chunk_by(|&word, _| word == "no").map(|phrase| phrase.join(" "));
        let phrases: Vec<String> = phrases.collect();
        let is_answer = |phrase: &String| {
            NO_SOLUTION.contains(&phrase.as_str()) || phrase.bytes().all(|b| b.is_ascii_digit())
        };
        if phrases.iter().all(is_answer) || Some(phrases.len()) == cases {
            return phrases;
        }
    }
    lines.iter().map(|words| words.join(" ")).collect()
}

/// Runs `command` as a judge would: with all `problems` in `format` on its standard input.
///
/// A format that holds one case a file gets a run for each. A crash, or a case past the time
/// limit, is a wrong answer.
pub fn run_program(
    command: &[String],
    problems: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Vec<Entry>> {
    let words: Vec<OsString> = command.iter().map(OsString::from).collect();
    let holds_many = matches!(format, Format::Boardcover2 | Format::Boardcover);
    // The limit is per case, so a run of many that overruns it shows nothing yet.
    if holds_many
        && problems.len() > 1
        && let Some(entries) = run_once(&words, problems, format, limits)?
    {
        return Ok(entries);
    }
    let entry = |answer| Entry { label: LABEL.into(), answer, time: None };
    let mut entries = Vec::new();
    for alone in problems.chunks(1) {
        let Some(answers) = run_once(&words, alone, format, limits)? else {
            entries.push(entry(Answer::Overran));
            break;
        };
        entries.extend(answers);
    }
    entries.resize(problems.len(), entry(Answer::Unable("not run after an overrun".into())));
    Ok(entries)
}

/// `None` if it ran past the time limit.
fn run_once(
    words: &[OsString],
    batch: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Option<Vec<Entry>>> {
    let text = input::write_as(batch, format)?;
    let ended = match child::run(words, Some(text.as_bytes()), &limits.start()) {
        Err(Error::Stopped) if !limits.without_time().start().stopped() => return Ok(None),
        other => other?,
    };
    await_signal(&ended);
    limits.without_time().start().check()?;
    let mut answers = claims(LABEL, &String::from_utf8_lossy(&ended.output), batch.len());
    if !ended.status.success() {
        let first_missing =
            answers.iter().position(|entry| matches!(entry.answer, Answer::Wrong(_)));
        answers[first_missing.unwrap_or(batch.len() - 1)].answer = Answer::Wrong(ended.complaint());
    }
    Ok(Some(answers))
}
