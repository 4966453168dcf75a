//! The rules of exact cover with colours and multiplicities.

use crate::puzzle::{Matrix, Placement};

/// A sorted answer's value, or the first rule that it breaks.
pub(crate) fn check(matrix: &Matrix, placements: &[Placement]) -> Result<u64, String> {
    let mut uses = vec![0_u32; matrix.items.len()];
    let mut colours = vec![None; matrix.items.len()];
    let mut previous = None;
    for placement in placements {
        let number = matrix.option_number(placement.piece);
        let option = matrix.options.get(placement.piece).filter(|_| placement.cells.is_empty());
        let option = option.ok_or_else(|| format!("there is no option {number}"))?;
        if previous.replace(number) == Some(number) {
            return Err(format!("option {number} is chosen twice"));
        }
        for entry in option {
            let item = entry.item as usize;
            let shares_colour = entry.colour.is_some() && entry.colour == colours[item];
            if !matrix.is_primary(entry.item) && uses[item] > 0 && !shares_colour {
                return Err(format!("options clash on item `{}`", matrix.items[item].name));
            }
            uses[item] += 1;
            colours[item] = entry.colour;
        }
    }
    for (item, used) in matrix.items.iter().zip(uses) {
        if item.uses.as_ref().is_some_and(|range| !range.contains(&used)) {
            return Err(format!("item `{}` is used {used} times, outside its range", item.name));
        }
    }
    Ok(placements.iter().map(|made| u64::from(matrix.value_of(made.piece))).sum())
}
