//! The choices that shape a run: the engine, the encoding and the shortcuts.
//!
//! No choice changes an optimum or a count, only the work that it takes.

use std::fmt;

use crate::support::named_enum;

named_enum! {
    /// The method of search.
    Engine, "engine" {
        /// varisat first; the others join when it does not finish soon.
        Auto = "auto",
        /// varisat, or the outside solver in [`Settings::solver`].
        Sat = "sat",
        /// A sweep over the board that merges equal frontiers.
        Frontier = "frontier",
        /// Depth-first exact-cover search.
        Dlx = "dlx",
        /// The plain reference, which shares no geometry with the others.
        Backtrack = "backtrack",
    }
}

named_enum! {
    /// The clauses that keep two pieces off one cell.
    AtMostOne, "at-most-one encoding" {
        /// Pairwise for short lists, product for long ones.
        Auto = "auto",
        /// A clause per pair.
        Pairwise = "pairwise",
        /// Gent and Nightingale, ModRef 2004.
        Ladder = "ladder",
        /// Klieber and Kwon, CFV 2007.
        Commander = "commander",
        /// Prestwich, Trends in Constraint Programming 2007.
        Bitwise = "bitwise",
        /// Nguyen and Mai, SoICT 2015.
        Bimander = "bimander",
        /// Chen, ModRef 2010.
        Product = "product",
    }
}

named_enum! {
    /// The clauses that bound a sum.
    Counter, "counter" {
        /// The first of the others that stays small.
        Auto = "auto",
        /// Sinz, CP 2005; with weights, Hölldobler, Manthey and Steinke, KI 2012.
        Sequential = "sequential",
        /// Bailleux and Boufkhad, CP 2003.
        Totalizer = "totalizer",
        /// Warners, Information Processing Letters 1998.
        Adder = "adder",
    }
}

named_enum! {
    /// What the counter counts.
    Over, "thing to count" {
        /// Holes or anchors, whichever needs the smaller counter.
        Auto = "auto",
        /// At least so many placement variables are true.
        Placements = "placements",
        /// At least so many cells are the first cell of a piece.
        Anchors = "anchors",
        /// At most so many cells are empty.
        Holes = "holes",
    }
}

named_enum! {
    /// The order in which the SAT engine asks for values.
    Search, "search" {
        /// Downward when the gap is narrow, bisection when it is wide.
        Auto = "auto",
        /// One above the best packing.
        Upward = "upward",
        /// The upper bound.
        Downward = "downward",
        /// Half way between them.
        Bisection = "bisection",
    }
}

named_enum! {
    /// A step beyond the textbook formula.
    Shortcut, "shortcut" {
        /// Drop cells that no piece can cover.
        DeadCells = "dead-cells",
        /// Solve independent regions one by one.
        Components = "components",
        /// Order cells along the board's narrow side.
        NarrowScan = "narrow-scan",
        /// Drop a placement when another is as good and blocks nothing more.
        Dominance = "dominance",
        /// Rule out tilings by area and colouring before any search, and try colourings as weights.
        Colouring = "colouring",
        /// Start from a greedy packing.
        Greedy = "greedy",
        /// Bound the value by cell weights from the linear relaxation.
        Lp = "lp",
        /// Strengthen those weights with sets of mutually overlapping placements.
        Cliques = "cliques",
        /// Add clauses against turned and mirrored copies of a solution. Off by default: it
        /// slows varisat down on average.
        Symmetry = "symmetry",
        /// Count with one piece held to one place of each symmetric class.
        Classes = "classes",
    }
}

/// How to solve. The default is tuned for speed.
///
/// ```
/// use polycover::{AtMostOne, Settings, Shortcut};
///
/// let mut settings = Settings::plain().with(Shortcut::DeadCells, true);
/// settings.at_most_one = AtMostOne::Ladder;
/// assert!(!settings.uses(Shortcut::Lp));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The method of search.
    pub engine: Engine,
    /// The program and arguments of a DIMACS solver to run in place of varisat. It implies
    /// [`Engine::Sat`].
    pub solver: Option<Vec<String>>,
    /// The clauses that keep two pieces off one cell.
    pub at_most_one: AtMostOne,
    /// The clauses that bound the value.
    pub counter: Counter,
    /// What the counter counts.
    pub over: Over,
    /// The order in which values are tried.
    pub search: Search,
    /// Whether one solver keeps its learned clauses from bound to bound.
    pub incremental: bool,
    /// Whether the reference gets a small budget to confirm each optimum.
    pub cross_check: bool,
    shortcuts: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            solver: None,
            at_most_one: AtMostOne::Auto,
            counter: Counter::Auto,
            over: Over::Auto,
            search: Search::Auto,
            incremental: true,
            cross_check: true,
            shortcuts: ((1 << Shortcut::ALL.len()) - 1) & !(1 << Shortcut::Symmetry as u32),
        }
    }
}

impl Settings {
    /// The textbook formula and nothing else: pairwise clauses, and a totalizer over the
    /// placement variables whose bound moves upward.
    pub fn plain() -> Self {
        Self {
            engine: Engine::Sat,
            at_most_one: AtMostOne::Pairwise,
            counter: Counter::Totalizer,
            over: Over::Placements,
            search: Search::Upward,
            shortcuts: 0,
            ..Self::default()
        }
    }

    /// The same settings with another engine.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The same settings with one shortcut on or off.
    pub fn with(mut self, shortcut: Shortcut, on: bool) -> Self {
        let bit = 1 << shortcut as u32;
        self.shortcuts = if on { self.shortcuts | bit } else { self.shortcuts & !bit };
        self
    }

    /// Whether `shortcut` is on.
    pub fn uses(&self, shortcut: Shortcut) -> bool {
        self.shortcuts >> shortcut as u32 & 1 == 1
    }

    pub(crate) fn unchecked(self) -> Self {
        Self { cross_check: false, ..self }
    }

    /// The engine that will run.
    pub(crate) fn chosen_engine(&self) -> Engine {
        if self.solver.is_some() { Engine::Sat } else { self.engine }
    }
}

/// The flags that give the same formula.
impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at_most_one, counter, over, .. } = self;
        write!(out, "--plain --amo {at_most_one} --counter {counter} --over {over}")?;
        let on: Vec<&str> =
            Shortcut::ALL.iter().filter(|&&step| self.uses(step)).map(|step| step.name()).collect();
        if on.is_empty() { Ok(()) } else { write!(out, " --with {}", on.join(",")) }
    }
}
