//! `polycover compare`.

pub mod dimacs_solver;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use polycover::compare::{
    Clock, Configuration, Instance, Plot, Report, Shard, Study, Topic, fingerprint,
};
use polycover::{Cancel, Error, Goal, Result};

use super::claims::Claim;
use super::method::{Method, on_interrupt, seconds};
use super::output::{self, OutputFile};
use super::progress::Job;
use super::source::{Details, Source};
use super::{Exit, choice, launch, memory, packed};

/// Run configurations side by side, and make tables and plots of the results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover compare boards.txt --results runs.jsonl --vary amo=pairwise,ladder --cactus cactus.svg"
)]
pub struct Args {
    /// The inputs, or DIMACS, WCNF, OPB or LP files, or with --report the results files
    files: Vec<PathBuf>,
    /// Where runs are appended; a study resumes from it
    #[arg(long, value_name = "FILE", required_unless_present = "report")]
    results: Option<PathBuf>,
    /// Run nothing, and report on the given results files
    #[arg(long, requires = "files", conflicts_with_all = ["results", "config", "vary", "shard", "board", "clock", "shuffle", "logs"])]
    report: bool,
    /// A configuration: a label, and flags of solve
    #[arg(long, value_name = "LABEL=FLAGS")]
    config: Vec<Configuration>,
    /// A configuration for each value of a flag; several make their product
    #[arg(long, value_name = "FLAG=A,B")]
    vary: Vec<String>,
    /// The time for each run
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    time_limit: Duration,
    /// The time that is limited and scored; cpu counts a run with all its children [default: wall]
    #[arg(long, value_name = "CLOCK", value_parser = choice!(Clock), ignore_case = true)]
    clock: Option<Clock>,
    /// Permute the formulas, with this seed in the first repeat and one more in each next one
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// Runs of each configuration on each case
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroUsize,
    /// Runs at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Do only share I of N of the runs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Outputs {
    /// Save the summary as CSV
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Save the summary as Markdown
    #[arg(long, value_name = "OUT")]
    markdown: Option<PathBuf>,
    /// Save the summary as a LaTeX table
    #[arg(long, value_name = "OUT")]
    latex: Option<PathBuf>,
    /// Save each pair's wins, ratio of times and signed-rank test: CSV, or by its name .md or .tex
    #[arg(long, value_name = "OUT")]
    pairs: Option<PathBuf>,
    /// Save the summary of each family of instances, likewise
    #[arg(long, value_name = "OUT")]
    families: Option<PathBuf>,
    /// Keep the output of each run and its solver in this folder
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Save a CSV row for each run
    #[arg(long, value_name = "OUT")]
    runs_csv: Option<PathBuf>,
    /// Save a plot of solved runs against time: SVG, or pgfplots if its name ends in .tex
    #[arg(long, value_name = "OUT")]
    cactus: Option<PathBuf>,
    /// Save a plot of one configuration's times against another's, likewise
    #[arg(long, value_name = "OUT")]
    scatter: Option<PathBuf>,
    /// The scatter plot's configurations, across and up [default: the best two]
    #[arg(long, value_name = "LABEL,LABEL", requires = "scatter")]
    axes: Option<String>,
}

/// Reads flags that are no part of this run's own command line. Of a repeated one, the last counts.
pub fn parse<T: clap::Args>(words: &[String]) -> Result<T> {
    let command = clap::Command::new("").no_binary_name(true).disable_help_flag(true);
    let matches = T::augment_args(command.args_override_self(true)).try_get_matches_from(words);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|refusal| {
        let text = refusal.to_string();
        let is_cause = |part: &&str| !part.starts_with("Usage") && !part.starts_with("For more");
        let cause =
            text.trim_start_matches("error: ").split("\n\n").take_while(is_cause).join("\n\n");
        Error::Invalid(cause.trim().into())
    })
}

pub fn run(args: &Args) -> Result<Exit> {
    let Outputs { csv, markdown, latex, runs_csv, pairs, families, cactus, scatter, axes, .. } =
        &args.outputs;
    let lone = |axes| Error::Invalid(format!("--axes {axes}: expected two labels"));
    let axes = axes.as_deref().map(|axes| axes.split_once(',').ok_or_else(|| lone(axes)));
    let axes = axes.transpose()?.map(<[&str; 2]>::from);
    let cancel = on_interrupt();
    args.files.iter().try_for_each(|file| Claim::Input(file.clone()).stake())?;
    args.results.iter().try_for_each(|file| Claim::Output(file.clone()).stake())?;
    let files = [csv, markdown, latex, runs_csv, pairs, families, cactus, scatter]
        .map(|path| OutputFile::open_if(path.as_ref()));
    let files = files.into_iter().collect::<Result<Vec<_>>>()?;
    let report = match &args.results {
        Some(results) => study(args, results, axes, &cancel)?,
        None => Report::read(&args.files)?,
    };

    let contradictions =
        report.contradictions().iter().map(|line| format!("CONTRADICTION: {line}\n"));
    let summary = report.summary();
    let printed = output::print(&(contradictions.collect::<String>() + &summary.terminal()));
    report.notes().iter().for_each(|note| output::note(format_args!("note: {note}")));
    let ends_in =
        |path: &Option<PathBuf>, end| path.as_deref().is_some_and(|it| packed::is_named(it, end));
    let table = |topic, path| match report.sheet(topic) {
        sheet if ends_in(path, packed::LATEX) => sheet.table().latex(),
        sheet if ends_in(path, packed::MARKDOWN) => sheet.table().markdown(),
        sheet => sheet.unrounded().csv(),
    };
    let drawn =
        |plot: Plot, path| if ends_in(path, packed::LATEX) { plot.pgfplots() } else { plot.svg() };
    let contents: [&dyn Fn() -> Result<String>; 8] = [
        &|| Ok(summary.csv()),
        &|| Ok(summary.markdown()),
        &|| Ok(summary.latex()),
        &|| Ok(report.runs().csv()),
        &|| Ok(table(Topic::Pairs, pairs)),
        &|| Ok(table(Topic::Families, families)),
        &|| Ok(drawn(report.cactus_plot(), cactus)),
        &|| Ok(drawn(report.scatter_plot(axes)?, scatter)),
    ];
    for (file, content) in files.into_iter().zip(contents) {
        file.map(|file| file.write(&content()?)).transpose()?;
    }
    printed?;
    Ok(match report.contradictions() {
        [] if cancel.is_cancelled() => Exit::Stopped,
        [] => Exit::Answered,
        _ => Exit::Failed,
    })
}

fn study(args: &Args, results: &Path, axes: Option<[&str; 2]>, cancel: &Cancel) -> Result<Report> {
    let memory_limit = memory::hand_on();
    let configurations = Configuration::product(&args.config, &args.vary)?;
    for configuration in &configurations {
        let blame =
            |error: Error| error.within(format_args!("configuration `{}`", configuration.label));
        let settings = parse(&configuration.words).and_then(|it: Method| it.settings());
        let settings = settings.map_err(blame)?;
        // A solver's script or library is an input too.
        let words = configuration.words.iter().flat_map(|word| word.splitn(2, '=').last());
        let words = words.map(String::from).chain(settings.solver.clone().unwrap_or_default());
        words.map(PathBuf::from).try_for_each(|word| Claim::Input(word).stake())?;
    }
    let is_unknown = |label: &&str| configurations.iter().all(|known| known.label != *label);
    if let Some(label) = axes.into_iter().flatten().find(is_unknown) {
        return Err(Error::Invalid(format!("--axes: no configuration is labelled `{label}`")));
    }
    for (flag, path) in [("--scatter", &args.outputs.scatter), ("--pairs", &args.outputs.pairs)] {
        if path.is_some() && configurations.len() < 2 {
            return Err(Error::Invalid(format!("{flag} needs two configurations")));
        }
    }
    let study = Study {
        code: launch::code(),
        time_limit: args.time_limit,
        clock: args.clock.unwrap_or(Clock::Wall),
        memory_limit,
        shuffle: args.shuffle,
        repeats: args.repeats.get(),
        jobs: args.jobs.get(),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        logs: args.outputs.logs.clone(),
        ..Study::new(launch::program(), instances(args)?, configurations, results)
    };
    let job = Job::start(0, String::new);
    study.run(cancel, |done, all| job.update(|| format!("{done} of {all} runs done")))
}

fn instances(args: &Args) -> Result<Vec<Instance>> {
    if args.files.is_empty() == args.details.board.is_none()
        || args.files.iter().any(|f| f == Path::new("-"))
    {
        return Err(Error::Invalid("give files or --board; each run reads its input again".into()));
    }
    if let Some(instances) = Instance::formulas(&args.files)? {
        return match args.details.words().first() {
            Some(flag) => Err(Error::Invalid(format!("{flag} does not apply to formulas"))),
            None => Ok(instances),
        };
    }
    let mut instances = Vec::new();
    for file in args.files.iter().cloned().map(Some).pad_using(1, |_| None) {
        let name = file.as_ref().map_or("board".into(), |file| file.display().to_string());
        let mut words = args.details.words().into_iter().map(OsString::from).collect_vec();
        // A name that starts with a dash must not be read as a flag.
        words.extend(file.iter().map(|file| Path::new(".").join(file).into()));
        for case in (Source { file, details: args.details.clone() }).cases(Goal::Pack)? {
            let (at, hash) = (case.number, fingerprint(&case.problem));
            instances.push(Instance::new(format!("{name} case {at}"), words.clone(), at, hash));
        }
    }
    Ok(instances)
}
