//! The independent parts of a program.

use quadrille_base::Sort;

use super::program::Program;

/// The programs of the parts, with nothing taken, the largest last. Gives nothing if there is only
/// one part.
pub fn split(program: &Program) -> Option<Vec<Program>> {
    let (parts_of, count) = label(program);
    if count < 2 {
        return None;
    }
    let empty = Program {
        next_name: program.next_name,
        ..Program::default()
    };
    let mut parts = vec![empty; count];
    let mut places = Vec::new();
    for (column, &part) in parts_of.iter().enumerate() {
        places.push(parts[part].options.len());
        parts[part].options.push(program.options[column]);
        parts[part].costs.push(program.costs[column]);
    }
    // A row with no columns goes with any part.
    let part_of = |columns: &[u32]| columns.first().map_or(0, |&first| parts_of[first as usize]);
    for row in 0..program.row_count() {
        let part = &mut parts[part_of(program.rows.indexes(row))];
        part.rows
            .push_line(program.rows.line(row).map(|term| (places[term.0], term.1)));
        part.spans.push(program.spans[row]);
        part.names.push(program.names[row]);
    }
    for palette in 0..program.palettes.len() {
        let part = &mut parts[part_of(program.palettes.indexes(palette))];
        let entries = program.palettes.line(palette);
        part.palettes
            .push_line(entries.map(|entry| (places[entry.0], entry.1)));
    }
    parts.arrange_by_key(Program::size);
    Some(parts.into_iter().map(Program::index).collect())
}

/// Per column: its part. Also gives the number of parts.
fn label(program: &Program) -> (Vec<usize>, usize) {
    let mut parts = vec![usize::MAX; program.column_count()];
    let mut is_row_seen = vec![false; program.row_count()];
    let mut is_palette_seen = vec![false; program.palettes.len()];
    let mut count = 0;
    for first in 0..program.column_count() {
        if parts[first] != usize::MAX {
            continue;
        }
        let mut waiting = vec![first as u32];
        while let Some(column) = waiting.pop().map(|column| column as usize) {
            if std::mem::replace(&mut parts[column], count) == count {
                continue;
            }
            for (row, _) in program.columns.line(column) {
                if !std::mem::replace(&mut is_row_seen[row], true) {
                    waiting.extend(program.rows.indexes(row));
                }
            }
            for (palette, _) in program.colors.line(column) {
                if !std::mem::replace(&mut is_palette_seen[palette], true) {
                    waiting.extend(program.palettes.indexes(palette));
                }
            }
        }
        count += 1;
    }
    (parts, count)
}
