//! Packs T tetrominoes under rules of one's own, by the engines and by a formula in memory.

use polycover::sat::{Lit, Solver, Varisat};
use polycover::{Cell, Limits, Model, Placement, Puzzle, Result, Settings, input, render};

const SIDE: i32 = 8;

fn touches_rim(placement: &Placement) -> bool {
    let is_outer = |at: i32| at == 0 || at == SIDE - 1;
    placement.cells.iter().any(|cell| is_outer(cell.row) || is_outer(cell.column))
}

fn main() -> Result<()> {
    let (settings, limits) = (Settings::default(), Limits::default());
    let board = input::board(&format!("{SIDE}x{SIDE}"))?;
    let mut model = Model::new(Puzzle::new(board, input::pieces(&["T4".into()])?)?, &limits)?;

    // A pillar stays free, the door is covered, and few pieces stand at the walls.
    model.forbid(model.covering(Cell::flat(3, 3)))?;
    model.at_least(1, model.covering(Cell::flat(0, 4)))?;
    model.at_most(6, model.select(touches_rim))?;

    let solution = model.solve(&settings, &limits)?;
    let packing = solution.packing.expect("one piece at the door is an answer");
    println!("{} pieces, {}:", packing.value(), solution.status);
    println!("{}", render::text(model.problem(), &packing, false));

    // The same question as clauses, with one more: some piece covers the far corner.
    let mut formula = model.formula(packing.value(), &settings, &limits)?;
    let corner = model.covering(Cell::flat(SIDE - 1, SIDE - 1));
    formula.add(corner.into_iter().map(|number| Lit::new(number, true)));

    let mut solver = Varisat::new(&limits.start());
    solver.add_cnf(&formula)?;
    match solver.solve(&[])? {
        Some(assignment) => {
            let packing = model.packing(&assignment)?;
            println!("With the corner:\n{}", render::text(model.problem(), &packing, false));
        }
        None => println!("Covering the corner costs a piece."),
    }
    Ok(())
}
