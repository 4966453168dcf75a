//! Counts and lists tilings, or the optimal packings.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_integer::Integer;

use super::solve::{answer_bytes, solve_parts};
use crate::bound::Weights;
use crate::checker::{Verified, Verifier};
use crate::cover::{Cutter, Part, Scan};
use crate::engine::count::Census;
use crate::engine::{Engine, Settings, Shortcut, Standing};
use crate::puzzle::{Goal, Placement, Problem};
use crate::reduce::{Parts, Reduction, obstruction, orbits};
use crate::reference::{self, Budget, Next};
use crate::support::{Error, Limits, Result, Watch};

/// Which solutions count as different. Copies of one piece are never told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distinct {
    /// All of them.
    All,
    /// One for each class under the turns and reflections that map the puzzle to itself.
    UpToSymmetry,
}

/// The result of [`count`]. It displays as its decimal digits, which are exact at any size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    pub(crate) solutions: BigUint,
    /// If not, the run was stopped and the number is a lower bound.
    pub is_complete: bool,
    /// The value of each counted packing, once it is known. Tilings have none.
    pub value: Option<u64>,
    /// The engine that counted the largest region.
    pub engine: Engine,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<String>,
    /// Whether it is incomplete, and was stopped or held back by the memory limit.
    pub lacked_memory: bool,
    /// How long it took.
    pub time: Duration,
}

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.solutions).ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.solutions.fmt(out)
    }
}

/// How [`list`] ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// How many solutions were shown.
    pub shown: u64,
    /// Whether a limit or a cancellation cut it short.
    pub was_stopped: bool,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<String>,
}

/// Counts the tilings, or under any other goal the optimal packings.
///
/// ```
/// use polycover::{Distinct, Goal, Limits, Puzzle, Settings, input};
///
/// let dominoes = Puzzle::new(input::board("8x8")?, input::pieces(&["##".into()])?)?;
/// let problem = dominoes.with_goal(Goal::Tile).into();
/// let count = polycover::count(&problem, Distinct::All, &Settings::default(), &Limits::default())?;
/// assert_eq!(count.to_string(), "12988816");
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn count(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    limits: &Limits,
) -> Result<Count> {
    let (started, watch, settings) = (Instant::now(), limits.start(), keeping_all(settings));
    let mut count = Count {
        solutions: BigUint::ZERO,
        is_complete: false,
        value: None,
        engine: settings.chosen_engine(),
        reason: None,
        lacked_memory: false,
        time: Duration::ZERO,
    };
    let ended = match count.engine {
        Engine::Backtrack => each_by_reference(problem, distinct, &watch, &mut |_, value| {
            count.solutions += 1_u8;
            count.value = Some(value);
            Ok(())
        }),
        _ => count_into(&mut count, problem, distinct, &settings, &watch),
    };
    count.is_complete = finished(ended)?;
    count.lacked_memory = !count.is_complete && watch.ran_short();
    count.value = count.value.filter(|_| problem.goal() != Goal::Tile);
    Ok(Count { time: started.elapsed(), ..count })
}

/// Shows `visit` each solution that [`count`] counts, verified, until it breaks.
pub fn list(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    limits: &Limits,
    mut visit: impl FnMut(Verified) -> ControlFlow<()>,
) -> Result<Listing> {
    let (watch, settings, verifier) =
        (limits.start(), keeping_all(settings), Verifier::new(problem));
    let (mut shown, mut has_enough, mut reason) = (0, false, None);
    let mut show = |placements: Vec<Placement>| {
        shown += 1;
        has_enough = visit(verifier.verify(placements)?).is_break();
        if has_enough { Err(Error::Stopped) } else { watch.check() }
    };
    let ended = match settings.chosen_engine() {
        Engine::Backtrack => {
            each_by_reference(problem, distinct, &watch, &mut |found, _| show(found))
        }
        Engine::Frontier => Err(Error::Unsupported(
            "the frontier engine counts without listing; dlx, sat and backtrack can list".into(),
        )),
        _ => {
            each_by_engines(problem, distinct, &settings, &watch, &mut show).map(|why| reason = why)
        }
    };
    Ok(Listing { was_stopped: !finished(ended)? && !has_enough, shown, reason })
}

fn keeping_all(settings: &Settings) -> Settings {
    settings.clone().with(Shortcut::Dominance, false).with(Shortcut::Symmetry, false)
}

fn finished(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped) => Ok(false),
        other => other.map(|()| true),
    }
}

/// The symmetries to count by, the identity left out.
fn symmetries(
    problem: &Problem,
    distinct: Distinct,
    whole: &Reduction,
    watch: &Watch,
) -> Result<Vec<Vec<u32>>> {
    match (distinct, problem) {
        (Distinct::All, _) => Ok(Vec::new()),
        _ if !whole.cover.symmetries.is_empty() => Ok(whole.cover.symmetries.clone()),
        (_, Problem::Board(puzzle)) => Ok(whole.symmetry_group(puzzle, watch)?.split_off(1)),
        _ => Err(Error::Unsupported(
            "--unique needs a board puzzle; hole filling and DLX files name no symmetries".into(),
        )),
    }
}

/// The optimum and weights of each part, or `None` if some part has no solution.
fn optima(
    problem: &Problem,
    parts: &[Part],
    settings: &Settings,
    watch: &Watch,
) -> Result<Option<Vec<Standing>>> {
    let standings = Standing::of_parts(parts, watch)?;
    if problem.goal() == Goal::Tile {
        return Ok(Some(standings));
    }
    let standings = solve_parts(parts, standings, 0, settings, watch)?;
    if standings.iter().any(|standing| standing.bound < 0) {
        Ok(None)
    } else if standings.iter().all(Standing::is_closed) {
        Ok(Some(standings))
    } else {
        Err(Error::Stopped)
    }
}

/// Keeps `count` a true lower bound at every step, so that a stop can leave at any point.
fn count_into(
    count: &mut Count,
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    watch: &Watch,
) -> Result<()> {
    let mut whole = Reduction::new(problem, watch)?;
    if settings.uses(Shortcut::Classes) {
        whole.note_symmetries(problem, watch)?;
    }
    let symmetries = symmetries(problem, distinct, &whole, watch)?;
    count.reason =
        settings.uses(Shortcut::Colouring).then(|| obstruction(problem, &whole, watch)).flatten();
    if count.reason.is_some() {
        return Ok(());
    }
    let Parts { open: parts, settled } = whole.parts(settings, watch)?;
    let Some(standings) = optima(problem, &parts, settings, watch)? else { return Ok(()) };
    let optimum = whole.cover.value_of(&settled)
        + standings.iter().map(|standing| standing.bound).sum::<i64>();
    count.value = Some(optimum as u64);

    // Burnside: the classes are the average number of solutions that a symmetry leaves in place.
    let group_size = BigUint::from(symmetries.len() + 1);
    let mut fixed = BigUint::from(1_u8);
    for (index, (part, standing)) in parts.iter().zip(&standings).enumerate() {
        let (cover, weights) = (&part.cover, &standing.weights);
        let counted = Census { cover, weights, target: standing.bound, settings, watch }.count()?;
        fixed *= counted.solutions;
        count.engine = counted.engine;
        if index + 1 == parts.len() {
            count.solutions = fixed.div_ceil(&group_size);
        }
        if !counted.is_complete {
            return Err(Error::Stopped);
        } else if fixed == BigUint::ZERO {
            return Ok(());
        }
    }
    for images in &symmetries {
        drop(watch.claim(3 * whole.cover.bytes(), "the symmetric solutions")?);
        let orbits = orbits(&whole.cover, images);
        let (options, items) = (0..orbits.option_count() as u32, 0..orbits.items.len() as u32);
        let cover = &Cutter::new(&orbits, watch)
            .cut(options.collect(), items, |sides| Some(Scan::narrow(sides)))?
            .cover;
        let weights = &Weights::area(cover);
        let counted = Census { cover, weights, target: optimum, settings, watch }.count()?;
        if !counted.is_complete {
            return Err(Error::Stopped);
        }
        fixed += counted.solutions;
    }
    count.solutions = fixed / group_size;
    Ok(())
}

/// Returns the reason if one rules out all solutions.
fn each_by_engines(
    problem: &Problem,
    distinct: Distinct,
    settings: &Settings,
    watch: &Watch,
    show: &mut dyn FnMut(Vec<Placement>) -> Result<()>,
) -> Result<Option<String>> {
    let whole = Reduction::new(problem, watch)?;
    let symmetries = symmetries(problem, distinct, &whole, watch)?;
    if let Some(reason) =
        settings.uses(Shortcut::Colouring).then(|| obstruction(problem, &whole, watch)).flatten()
    {
        return Ok(Some(reason));
    }
    let parts = [whole.whole(settings, watch)?];
    let _answer = watch.claim(answer_bytes(&whole), "an answer")?;
    let Some(standings) = optima(problem, &parts, settings, watch)? else { return Ok(None) };
    let (part, Standing { weights, bound, .. }) = (&parts[0], &standings[0]);
    let sorted = |mut options: Vec<u32>| {
        options.sort_unstable();
        options
    };
    Census { cover: &part.cover, weights, target: *bound, settings, watch }.each(
        &mut |chosen| {
            let own = sorted(part.lift(chosen).collect());
            let image = |images: &Vec<u32>| {
                sorted(own.iter().map(|&option| images[option as usize]).collect())
            };
            let leads_its_class = symmetries.iter().all(|images| own <= image(images));
            if leads_its_class { show(whole.placements(own)) } else { Ok(()) }
        },
    )?;
    Ok(None)
}

fn each_by_reference(
    problem: &Problem,
    distinct: Distinct,
    watch: &Watch,
    show: &mut dyn FnMut(Vec<Placement>, u64) -> Result<()>,
) -> Result<()> {
    if distinct != Distinct::All {
        return Err(Error::Unsupported(
            "the reference knows no symmetries; sat, dlx and frontier do".into(),
        ));
    }
    drop(watch.claim(reference::bytes(problem), "the reference")?);
    let mut floor = 0;
    if problem.goal() != Goal::Tile {
        let (best, finished) = reference::best(problem, Budget::new(None, watch));
        finished.then_some(()).ok_or(Error::Stopped)?;
        floor = best.iter().flatten().map(|placement| problem.worth(placement)).sum();
    }
    let mut shown = Ok(());
    reference::each(problem, floor, Budget::new(None, watch), &mut |placements, value| {
        shown = show(placements, value);
        if shown.is_ok() { Next::AtLeast(floor) } else { Next::Stop }
    })?;
    shown
}
