//! Formulas for other solvers, a file per format, and the way back from their answers.
//!
//! An export is the same bytes on every run, and its header holds all that [`decode`] needs.

mod decode;
mod dimacs;
mod dlx;
mod flags;
mod header;
mod icnf;
pub(crate) mod linear;
mod lp;
mod opb;
mod wcnf;

pub use decode::{Decoded, Reply, decode};

use std::io::{self, Write};

use self::dimacs::Projection;
use self::header::Header;
use self::linear::Linear;
use crate::cover::Part;
use crate::engine;
use crate::engine::{Settings, Shortcut};
use crate::puzzle::{Goal, Placement, Problem};
use crate::reduce::Reduction;
use crate::run::solve_within;
use crate::sat::encode::{Encoder, forecast};
use crate::sat::{Cnf, Lit, MAX_CLAUSES};
use crate::support::{Error, Limits, Result, Watch, named_enum};

named_enum! {
    /// A format that other solvers read.
    Target, "export format" {
        /// DIMACS CNF, for SAT solvers and model counters.
        Dimacs = "dimacs",
        /// Weighted CNF as the MaxSAT Evaluations use it since 2022.
        Wcnf = "wcnf",
        /// Weighted CNF with a `p wcnf` line.
        WcnfOld = "wcnf-old",
        /// Pseudo-Boolean constraints.
        Opb = "opb",
        /// The CPLEX LP format, for integer programming.
        Lp = "lp",
        /// CNF with cubes that split it into independent questions.
        Icnf = "icnf",
        /// Knuth's exact-cover format.
        Dlx = "dlx",
    }
}

impl Target {
    /// The usual file name extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Dimacs => "cnf",
            Self::WcnfOld => "wcnf",
            other => other.name(),
        }
    }

    fn has_clauses(self) -> bool {
        matches!(self, Self::Dimacs | Self::Icnf | Self::Wcnf | Self::WcnfOld)
    }

    fn optimises(self) -> bool {
        matches!(self, Self::Wcnf | Self::WcnfOld | Self::Opb | Self::Lp)
    }
}

/// What to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The format.
    pub target: Target,
    /// The value that a solution must reach. Without it, a format that can optimise does; DLX
    /// asks for the optimum, and the others for one more, which proves it.
    pub at_least: Option<u64>,
    /// How the formula is built. A choice that the format cannot follow is refused.
    pub settings: Settings,
    /// About how many cubes iCNF gets.
    pub cubes: usize,
    /// The case number that the header records.
    pub case: usize,
    /// Whether DIMACS names its placement variables in a `c ind` line, for older model counters,
    /// in place of `c p show`.
    pub ind: bool,
}

impl Request {
    /// The tuned formula, without the shortcut that loses solutions.
    pub fn new(target: Target) -> Self {
        let settings = Settings::default().with(Shortcut::Dominance, false);
        Self { target, at_least: None, settings, cubes: 16, case: 1, ind: false }
    }
}

/// A finished formula, ready to be written.
///
/// ```
/// use polycover::export::{Export, Request, Target};
/// use polycover::{Limits, Puzzle, input};
///
/// let problem = Puzzle::new(input::board("3x3")?, input::pieces(&["L3".into()])?)?.into();
/// let export = Export::new(&problem, &Request::new(Target::Dimacs), &Limits::default())?;
/// assert!(export.question().contains("the optimum is 2"));
/// export.write(&mut std::io::sink()).unwrap();
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct Export {
    header: Header,
    body: Body,
}

enum Body {
    Dimacs(Cnf, Option<Projection>),
    Icnf(Cnf, Vec<Vec<Lit>>),
    Wcnf(Cnf, Vec<u32>),
    Opb(Linear),
    Lp(Linear),
    Dlx(String),
}

impl Body {
    /// `keeps_all` says whether every solution has a model.
    fn new(
        problem: &Problem,
        request: &Request,
        part: &Part,
        at_least: Option<u64>,
        keeps_all: bool,
        watch: &Watch,
    ) -> Result<Self> {
        flags::check_counter(request, &part.cover)?;
        if request.ind && !keeps_all {
            return Err(Error::Unsupported(
                "--ind needs a formula that keeps every solution; leave out dominance and symmetry"
                    .into(),
            ));
        }
        let floor = at_least.map_or(0, |value| i64::try_from(value).unwrap_or(i64::MAX));
        let linear = || Linear::new(&part.cover, floor, problem.goal() != Goal::Tile, watch);
        let cnf = || clauses(part, floor, &request.settings, watch);
        let projection = if request.ind { Projection::Ind } else { Projection::Show };
        Ok(match request.target {
            Target::Opb => Self::Opb(linear()?),
            Target::Lp => Self::Lp(linear()?),
            Target::Dimacs => Self::Dimacs(cnf()?, keeps_all.then_some(projection)),
            Target::Icnf => Self::Icnf(cnf()?, icnf::cubes(&part.cover, request.cubes, watch)?),
            _ => Self::Wcnf(cnf()?, part.cover.values.clone()),
        })
    }
}

impl Export {
    /// Builds the formula. It solves the problem first if the question depends on the optimum.
    pub fn new(problem: &Problem, request: &Request, limits: &Limits) -> Result<Self> {
        Self::within(problem, request, &limits.start())
    }

    pub(crate) fn within(problem: &Problem, request: &Request, watch: &Watch) -> Result<Self> {
        let settings = &request.settings;
        flags::check(request)?;
        if request.target.has_clauses() {
            forecast(problem, settings, MAX_CLAUSES, watch)?;
        }
        let asked = question(problem, request, watch)?;
        let mut whole = Reduction::new(problem, watch)?;
        let (body, options) = if request.target == Target::Dlx {
            (Body::Dlx(dlx::text(problem, &whole, asked.0, watch)?), Vec::new())
        } else {
            if settings.uses(Shortcut::Symmetry) {
                whole.note_symmetries(problem, watch)?;
            }
            let part = whole.whole(settings, watch)?;
            watch.check()?;
            let keeps_all = part.options.len() == whole.cover.option_count()
                && part.cover.symmetries.is_empty();
            (Body::new(problem, request, &part, asked.0, keeps_all, watch)?, part.options)
        };
        drop(watch.claim(8 * problem.board().map_or(0, crate::Board::cell_count), "the header")?);
        let mut header = Header::new(problem, whole, request, asked)?;
        header.options = options;
        header.variables = match &body {
            Body::Dimacs(cnf, _) | Body::Icnf(cnf, _) | Body::Wcnf(cnf, _) => cnf.variable_count(),
            Body::Opb(linear) | Body::Lp(linear) => linear.variables,
            Body::Dlx(_) => 0,
        };
        Ok(Self { header, body })
    }

    /// What the formula asks, as a sentence.
    pub fn question(&self) -> &str {
        &self.header.question
    }

    /// Keeps only share `number` of `count` of the cubes, counted from 1. The formula is
    /// satisfiable when any share is. A share that gets no cube is unsatisfiable.
    pub fn keep_share(&mut self, number: usize, count: usize) -> Result<()> {
        let Body::Icnf(cnf, cubes) = &mut self.body else {
            return Err(Error::Invalid("only iCNF has cubes to share out".into()));
        };
        if !(1..=count).contains(&number) {
            return Err(Error::Invalid(format!("there is no share {number} of {count}")));
        }
        *cubes = cubes.drain(..).skip(number - 1).step_by(count).collect();
        if cubes.is_empty() {
            // Given no cube at all, a solver would give no answer, or solve the whole formula.
            cubes.push(vec![cnf.falsehood()]);
            self.header.variables = cnf.variable_count();
        }
        self.header.share = (count > 1).then_some((number, count));
        Ok(())
    }

    /// The constraints of an OPB export, and what its first variables stand for.
    pub(crate) fn linear(&self) -> Option<(&Linear, Vec<Placement>)> {
        let Body::Opb(linear) = &self.body else { return None };
        Some((linear, self.header.placements().collect()))
    }

    /// Writes the file. Give it a buffered writer.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = &self.header;
        match &self.body {
            Body::Dimacs(cnf, projection) => dimacs::write(header, cnf, *projection, out),
            Body::Icnf(cnf, cubes) => icnf::write(header, cnf, cubes, out),
            Body::Wcnf(cnf, values) => wcnf::write(header, cnf, values, out),
            Body::Opb(linear) => opb::write(linear, |out| header.write("*", out), out),
            Body::Lp(linear) => lp::write(header, linear, out),
            Body::Dlx(text) => {
                header.write_summary("|", out).and_then(|()| out.write_all(text.as_bytes()))
            }
        }
    }
}

/// The value to ask for, and the question in words.
fn question(problem: &Problem, request: &Request, watch: &Watch) -> Result<(Option<u64>, String)> {
    let worth = |value: u64| match problem.goal() {
        Goal::Cells => format!("at least {value} cells can be covered"),
        Goal::Value => format!("a value of at least {value} can be reached"),
        _ => format!("at least {value} pieces fit"),
    };
    Ok(match request.at_least {
        Some(_) if problem.goal() == Goal::Tile => {
            return Err(Error::Invalid(
                "--at-least needs a goal to maximise, such as --goal pack".into(),
            ));
        }
        None if problem.goal() == Goal::Tile => {
            (None, "satisfiable exactly when there is a solution".into())
        }
        Some(value) => (Some(value), format!("satisfiable exactly when {}", worth(value))),
        None if request.target.optimises() => {
            (None, "the best assignment is the best packing".into())
        }
        None => {
            let settings = Settings::default().unchecked();
            let solution = solve_within(problem, &settings, watch)?;
            match (solution.status.is_final(), solution.value()) {
                (false, _) => return Err(Error::Stopped),
                (_, None) => (None, "unsatisfiable, which proves that there is no solution".into()),
                (_, Some(best)) if request.target == Target::Dlx => (
                    Some(best),
                    format!(
                        "the optimum is {best}, and the solutions are the packings that reach it"
                    ),
                ),
                (_, Some(best)) => {
                    let next = worth(best + 1);
                    (
                        Some(best + 1),
                        format!(
                            "the optimum is {best}: this asks whether {next}, and is unsatisfiable"
                        ),
                    )
                }
            }
        }
    })
}

fn clauses(part: &Part, floor: i64, settings: &Settings, watch: &Watch) -> Result<Cnf> {
    let mut encoder = Encoder::new(&part.cover, settings, watch)?;
    let wants_weights = floor > 0 && settings.uses(Shortcut::Lp);
    let weights = wants_weights.then(|| engine::weigh(&part.cover, settings, None, -1, watch));
    encoder.break_symmetries();
    // Past the sum of all values every target is as hopeless, and this one cannot overflow.
    let hopeless = part.cover.values.iter().map(|&value| i64::from(value)).sum::<i64>() + 1;
    for unit in encoder.at_least(floor.min(hopeless), weights.as_deref())? {
        encoder.cnf.add([unit]);
    }
    watch.check()?;
    encoder.cnf.without_repeats(watch)
}
