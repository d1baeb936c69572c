//! Lays a graph out in columns, so that signals run from left to right and few wires cross.

use std::collections::HashMap;

use bevy_egui::egui::{Pos2, Vec2, pos2, vec2};

const GAP: Vec2 = vec2(70.0, 22.0);

const PASSAGE: Vec2 = vec2(0.0, 4.0);

/// Passes that move each node toward its neighbours.
const SWEEPS: usize = 5;

/// The top left corner of each node. A wire is the places of its two ends in `sizes`.
pub(super) fn arrange(sizes: &[Vec2], wires: &[[usize; 2]]) -> Vec<Pos2> {
    // A wire that passes a column gets a gap there, as if a thin node stood in it. Those from one source share theirs.
    let ranks = ranks(&targets(sizes.len(), wires));
    let (mut all, mut hops, mut gaps) = (sizes.to_vec(), Vec::new(), HashMap::new());
    for &[source, target] in wires {
        let mut from = source;
        for rank in ranks[source] + 1..ranks[target] {
            let gap = *gaps.entry((source, rank)).or_insert_with(|| {
                all.push(PASSAGE);
                all.len() - 1
            });
            hops.push([std::mem::replace(&mut from, gap), gap]);
        }
        hops.push([from, target]);
    }
    let mut all_ranks = ranks;
    all_ranks.resize(all.len(), 0);
    gaps.into_iter()
        .for_each(|((_, rank), gap)| all_ranks[gap] = rank);
    let mut places = in_columns(&all, &hops, &all_ranks);
    places.truncate(sizes.len());
    places
}

fn targets(count: usize, wires: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let mut targets = vec![Vec::new(); count];
    wires
        .iter()
        .filter(|[from, to]| from != to)
        .for_each(|&[from, to]| targets[from].push(to));
    targets
}

fn in_columns(sizes: &[Vec2], wires: &[[usize; 2]], ranks: &[usize]) -> Vec<Pos2> {
    let mut neighbours = vec![Vec::new(); sizes.len()];
    for &[from, to] in wires.iter().filter(|[from, to]| from != to) {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut columns = vec![Vec::new(); ranks.iter().max().map_or(0, |last| last + 1)];
    let (wired, loose): (Vec<_>, Vec<_>) =
        (0..sizes.len()).partition(|&node| !neighbours[node].is_empty());
    wired
        .iter()
        .for_each(|&node| columns[ranks[node]].push(node));
    columns.retain(|column| !column.is_empty());

    let mut middles = vec![0.0_f32; sizes.len()];
    columns
        .iter()
        .for_each(|column| stack(column, sizes, &vec![0.0; column.len()], &mut middles));
    for sweep in 0..SWEEPS {
        for step in 0..columns.len() {
            let place = if sweep % 2 == 0 {
                step
            } else {
                columns.len() - 1 - step
            };
            let wanted = |&node: &usize| {
                neighbours[node]
                    .iter()
                    .map(|&other| middles[other])
                    .sum::<f32>()
                    / neighbours[node].len() as f32
            };
            let column = &mut columns[place];
            column.sort_by(|a, b| wanted(a).total_cmp(&wanted(b)));
            let wanted: Vec<_> = column.iter().map(wanted).collect();
            stack(column, sizes, &wanted, &mut middles);
        }
    }

    let top = wired
        .iter()
        .map(|&node| middles[node] - sizes[node].y / 2.0)
        .reduce(f32::min)
        .unwrap_or(0.0);
    let (mut places, mut right) = (vec![Pos2::ZERO; sizes.len()], 0.0);
    for column in &columns {
        column.iter().for_each(|&node| {
            places[node] = pos2(right, middles[node] - sizes[node].y / 2.0 - top)
        });
        right += column.iter().map(|&node| sizes[node].x).fold(0.0, f32::max) + GAP.x;
    }
    // Nodes with no wire go in rows underneath.
    let area: f32 = loose
        .iter()
        .map(|&node| (sizes[node].x + GAP.y) * (sizes[node].y + GAP.y))
        .sum();
    let width = right.max((3.0 * area).sqrt());
    let mut bottom = wired
        .iter()
        .map(|&node| places[node].y + sizes[node].y + GAP.y)
        .fold(0.0, f32::max);
    let mut next = pos2(0.0, bottom);
    for node in loose {
        if next.x > 0.0 && next.x + sizes[node].x > width {
            next = pos2(0.0, bottom);
        }
        places[node] = next;
        (next.x, bottom) = (
            next.x + sizes[node].x + GAP.y,
            bottom.max(next.y + sizes[node].y + GAP.y),
        );
    }
    places
}

/// Puts a column's nodes as near to their wanted heights as they fit, in their order.
fn stack(column: &[usize], sizes: &[Vec2], wanted: &[f32], middles: &mut [f32]) {
    let (mut free, mut pushed) = (f32::NEG_INFINITY, 0.0);
    for (&node, &wanted) in column.iter().zip(wanted) {
        middles[node] = wanted.max(free + sizes[node].y / 2.0);
        free = middles[node] + sizes[node].y / 2.0 + GAP.y;
        pushed += middles[node] - wanted;
    }
    column
        .iter()
        .for_each(|&node| middles[node] -= pushed / column.len() as f32);
}

/// Each node's column. The wire that closes a loop is the only kind that runs backward.
fn ranks(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut is_fed = vec![false; targets.len()];
    targets.iter().flatten().for_each(|&to| is_fed[to] = true);
    let mut starts: Vec<_> = (0..targets.len()).collect();
    // A loop is entered where most sources feed it, since that is where its signals start.
    let mut sources = vec![0; targets.len()];
    (0..targets.len())
        .filter(|&node| !is_fed[node])
        .flat_map(|node| &targets[node])
        .for_each(|&to| sources[to] += 1);
    let weight = |node: usize| {
        (
            targets[node].iter().map(|&to| sources[to]).max(),
            targets[node].len(),
        )
    };
    starts.sort_by_cached_key(|&node| (is_fed[node], std::cmp::Reverse(weight(node))));

    // A depth-first search finishes each node after all that it feeds, loops apart.
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; targets.len()]);
    for start in starts {
        let mut way =
            Vec::from_iter((!std::mem::replace(&mut is_seen[start], true)).then_some((start, 0)));
        while let Some((node, next)) = way.pop() {
            let Some(&to) = targets[node].get(next) else {
                finished.push(node);
                continue;
            };
            way.push((node, next + 1));
            way.extend((!std::mem::replace(&mut is_seen[to], true)).then_some((to, 0)));
        }
    }
    let mut order = vec![0; targets.len()];
    finished
        .iter()
        .enumerate()
        .for_each(|(place, &node)| order[node] = place);
    let order = &order;
    let forward = |node: usize| {
        targets[node]
            .iter()
            .copied()
            .filter(move |&to| order[to] < order[node])
    };
    let mut ranks = vec![0; targets.len()];
    for &node in finished.iter().rev() {
        forward(node).for_each(|to| ranks[to] = ranks[to].max(ranks[node] + 1));
    }
    // A source stands just before the first node that needs it.
    for node in (0..targets.len()).filter(|&node| !is_fed[node]) {
        ranks[node] = forward(node).map(|to| ranks[to] - 1).min().unwrap_or(0);
    }
    ranks
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Rect;

    use super::*;

    #[test]
    fn a_loop_starts_at_the_node_that_most_sources_feed() {
        // A reset button feeds the middle of the loop 1, 2, 3, and two keys feed its start.
        let wires = [[0, 2], [1, 2], [2, 3], [3, 1], [4, 1], [5, 1]];
        let places = arrange(&[vec2(50.0, 50.0); 6], &wires);
        assert!([4, 1, 2, 3].is_sorted_by(|&a, &b| places[a].x < places[b].x));
    }

    #[test]
    fn no_nodes_overlap_and_wires_outside_loops_run_to_the_right() {
        let mut seed = 7_u64;
        let mut random = |below: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % below
        };
        for round in 0..200 {
            let count = 1 + random(40);
            let sizes: Vec<_> = (0..count)
                .map(|_| vec2(60.0 + random(200) as f32, 30.0 + random(150) as f32))
                .collect();
            let mut wires: Vec<_> = (0..random(60))
                .map(|_| [random(count), random(count)])
                .collect();
            let has_loops = round % 2 == 0;
            wires.retain(|[from, to]| has_loops || from < to);
            let rects: Vec<_> = arrange(&sizes, &wires)
                .into_iter()
                .zip(&sizes)
                .map(|(at, &size)| Rect::from_min_size(at, size))
                .collect();
            for (place, rect) in rects.iter().enumerate() {
                assert!(
                    rects[..place].iter().all(|other| !other.intersects(*rect)),
                    "{round}"
                );
            }
            assert!(
                has_loops
                    || wires
                        .iter()
                        .all(|&[from, to]| rects[from].right() < rects[to].left())
            );
        }
    }
}
