//! The model's comments: the problem, the question, the counts, and the placement of each variable.

use crate::checker::certificates::packing::is_called;
use crate::checker::geometry::groups;
use crate::checker::regions::atlas::Atlas;
use crate::checker::regions::listing::Subject;
use crate::puzzle::{Cell, Goal, Placement, Problem};

const LEGEND: &str = "a placement is [variable, piece index, piece name, cells]";

pub(super) struct Comments<'a> {
    problem: &'a Problem,
    atlas: &'a Atlas<'a>,
    /// In hole filling, the cells of each hole.
    holes: Vec<Vec<Cell>>,
    stated: String,
    /// The comments that count something.
    counts: Vec<String>,
    /// The variable of each placement in each region, counted from 0.
    variables: Vec<Vec<Option<u32>>>,
    named: u32,
}

impl<'a> Comments<'a> {
    pub(super) fn new(problem: &'a Problem, atlas: &'a Atlas) -> Self {
        let mut holes = match problem {
            Problem::Holes(filling) => groups(filling.board()),
            _ => Vec::new(),
        };
        holes.iter_mut().for_each(|hole| hole.sort_unstable());
        holes.sort_unstable();
        let variables = atlas.regions.iter().map(|own| vec![None; own.placements.len()]).collect();
        let (stated, counts) = Default::default();
        Self { problem, atlas, holes, stated, counts, variables, named: 0 }
    }

    pub(super) fn read(&mut self, comment: &str) -> Result<(), String> {
        let question = match self.problem.goal() {
            Goal::Tile => "satisfiable exactly when there is a solution",
            _ => "the best assignment is the best packing",
        };
        match comment.split_once(' ').unwrap_or((comment, "")) {
            ("", _) | ("polycover", "export 1") | ("format", "opb") | ("legend", LEGEND) => {}
            // These tell how the file was made, and nothing of what it means.
            ("version" | "case" | "settings", _) => {}
            ("question", asked) if asked == question => {}
            (key @ ("pieces" | "options" | "cost"), sum)
                if self.problem.worth_comment() == Some((key, sum.into())) => {}
            ("#variable=" | "variables" | "constraints" | "placements", _) => {
                self.counts.push(comment.into())
            }
            ("problem", text) => {
                self.stated +=
                    &serde_json::from_str::<String>(text).map_err(|_| "it is no string")?
            }
            ("placement", text) => {
                self.name(text).ok_or("it is not the next variable's placement")?
            }
            _ => return Err("the comment is not known to be true".into()),
        }
        Ok(())
    }

    /// Takes the next variable, if it names a placement that has none yet.
    fn name(&mut self, text: &str) -> Option<()> {
        let (variable, piece, name, cells): (u32, usize, String, Vec<Vec<i32>>) =
            serde_json::from_str(text).ok()?;
        let cells = cells.iter().map(|axes| Cell::from_coordinates(axes));
        let mut cells: Vec<Cell> = cells.collect::<Option<_>>()?;
        cells.sort_unstable();
        let placement = Placement::new(piece, cells);
        let (number, index) = self.atlas.locate(&placement)?;
        let region = &self.atlas.regions[number];
        let listed = &region.placements[index as usize];
        let cell = |&item: &u32| match region.items[item as usize].subject {
            Subject::Cell(cell) => Some(cell),
            _ => None,
        };
        let mut own = Vec::from_iter(listed.items.iter().filter_map(cell));
        own.sort_unstable();
        let is_true = variable == self.named + 1
            && listed.piece as usize == piece
            && (own == placement.cells && self.holes.is_empty()
                || self.holes.binary_search(&placement.cells).is_ok())
            && is_called(self.problem, piece, &name);
        let was_named = self.variables[number][index as usize].replace(self.named).is_some();
        self.named += 1;
        (is_true && !was_named).then_some(())
    }

    /// Returns the variable of each placement in each region.
    pub(super) fn finish(
        self,
        statement: &str,
        (variables, rows): (usize, usize),
    ) -> Result<Vec<Vec<u32>>, String> {
        if self.stated != statement {
            return Err("its comments state another problem".into());
        }
        let truths = [
            format!("#variable= {variables} #constraint= {rows}"),
            format!("variables {variables}"),
            format!("constraints {rows}"),
            format!("placements {}", self.named),
        ];
        let all = self.variables.into_iter().map(|region| region.into_iter().collect());
        let all: Vec<Vec<u32>> =
            all.collect::<Option<_>>().ok_or("a placement has no variable in its comments")?;
        match self.counts.iter().all(|count| truths.contains(count)) {
            true => Ok(all),
            false => Err(format!(
                "its comments miscount: it has {variables} variables and {rows} constraints"
            )),
        }
    }
}
