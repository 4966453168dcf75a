//! Refuses a board whose formula cannot fit, before any of its placements is stored.
//!
//! It counts the placements on each cell exactly, and adds up a part of what the encoder would. So
//! whatever it refuses, the encoder would refuse too.

use super::Encoding;
use super::rules::smaller_rules;
use crate::puzzle::{Cell, Problem};
use crate::reduce::{Form, Shortcut};
use crate::support::{Error, Result, Watch};

pub(crate) fn forecast(
    problem: &Problem,
    encoding: impl Into<Encoding>,
    limit: u64,
    watch: &Watch,
) -> Result<()> {
    let encoding = encoding.into();
    // Dominance and other rules may drop any share of the placements.
    let keeps_all = !encoding.shortcuts.uses(Shortcut::Dominance);
    let puzzle = match problem {
        Problem::Board(puzzle) if keeps_all && puzzle.has_plain_rules() => puzzle,
        _ => return Ok(()),
    };
    let (board, forms, how) = (puzzle.board(), Form::all(puzzle, watch)?, &*encoding.at_most_one);
    // A cell's count is final once the scan has reached it, so a ring as long as a piece will do.
    let [_, rows, columns] = board.extent().map(|side| side as i64);
    let ahead = |&Cell { layer, row, column }: &Cell| {
        ((i64::from(layer) * rows + i64::from(row)) * columns + i64::from(column)) as usize
    };
    let reach = forms.iter().flat_map(|form| &form.offsets).map(ahead).max().unwrap_or(0);
    let mut users = vec![0_u32; (reach + 1).next_power_of_two()];
    let (mask, mut clauses, mut steps) = (users.len() - 1, 0_u64, 0..);
    for (index, anchor) in board.cells().enumerate() {
        for form in &forms {
            watch.check_at(steps.next().unwrap_or(0))?;
            if form.at(anchor).is_some_and(|mut cells| cells.all(|cell| board.is_open(cell))) {
                form.offsets.iter().for_each(|offset| users[(index + ahead(offset)) & mask] += 1);
            }
        }
        clauses += how.clauses(std::mem::take(&mut users[index & mask]) as usize);
        if clauses > limit {
            return Err(Error::TooLarge(format!(
                "the formula would be past the limit of {limit} clauses after {} of the board's \
                 {} cells; {}",
                index + 1,
                board.cell_count(),
                smaller_rules(how)
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Settings;
    use crate::input;
    use crate::puzzle::{Copies, Moves, Puzzle, Spot};
    use crate::reduce::Reduction;
    use crate::sat::{AtMostOne, AtMostOneEncoding};
    use crate::support::Limits;

    #[test]
    fn it_refuses_exactly_where_the_stored_placements_pass_the_limit() {
        let watch = Limits::default().start();
        for (size, moves) in
            [("20x23", Moves::Flip), ("2x200", Moves::Fixed), ("3x14x15", Moves::Rotate)]
        {
            let mut board = input::board(size).unwrap();
            board.cells().step_by(17).for_each(|cell| board.set(cell, Spot::Blocked).unwrap());
            let pieces = input::pieces(&["T4".into(), "F5".into()]).unwrap();
            let pieces = pieces.into_iter().map(|piece| piece.with_copies(Copies::ANY)).collect();
            let problem = Puzzle::new(board, pieces).unwrap().with_moves(moves).into();
            let cover = Reduction::new(&problem, &watch).unwrap().cover;
            for &how in AtMostOne::ALL {
                let mut settings = Settings::plain();
                settings.at_most_one = how;
                let sizes = cover.users().iter().map(|users| how.clauses(users.len()));
                let clauses: u64 = sizes.sum();
                assert!(forecast(&problem, &settings, clauses, &watch).is_ok());
                assert!(forecast(&problem, &settings, clauses - 1, &watch).is_err());
            }
        }
    }
}
