//! Cells of a grid that can reach each other.

use std::collections::BTreeMap;

use crate::spec::disjoint_sets::DisjointSets;

pub type Rows<'a> = Vec<Vec<&'a str>>;

const MAX_KINDS_OF_CELL: usize = 6;
/// Rarer walls would seldom cut anything off by chance either.
const MIN_SHARE_OF_WALLS: f64 = 0.1;

/// Cells that are joined by steps up, down, left and right, none of them onto a wall.
pub struct Region {
    wall: String,
    members: Members,
}

enum Members {
    All,
    /// The kinds of cell that every grid has once, such as a start and a goal.
    Markers(Vec<String>),
    Corners,
}

impl Region {
    /// For each kind of wall, the largest region that is connected in every grid.
    pub fn find(grids: &[Rows]) -> Vec<Self> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for cell in grids.iter().flatten().flatten() {
            *counts.entry(cell).or_default() += 1;
            if counts.len() > MAX_KINDS_OF_CELL {
                return Vec::new();
            }
        }
        let total: usize = counts.values().sum();
        let is_marker = |kind: &&&str| {
            grids.iter().all(|rows| rows.iter().flatten().filter(|cell| cell == kind).count() == 1)
        };
        let markers: Vec<String> =
            counts.keys().filter(is_marker).map(ToString::to_string).collect();
        let is_wall = |&(kind, &count): &(&&str, &usize)| {
            (MIN_SHARE_OF_WALLS..1.0).contains(&(count as f64 / total as f64))
                && !markers.iter().any(|marker| marker == kind)
        };
        let largest = |(wall, _): (&&str, _)| {
            let ends = if markers.len() > 1 {
                Members::Markers(markers.clone())
            } else {
                Members::Corners
            };
            let mut regions = [Members::All, ends]
                .into_iter()
                .map(|members| Self { wall: (*wall).to_owned(), members });
            regions.find(|region| grids.iter().all(|rows| region.is_connected(rows)))
        };
        counts.iter().filter(is_wall).filter_map(largest).collect()
    }

    pub fn predicate(&self) -> String {
        let members = match &self.members {
            Members::All => "all its other cells".to_owned(),
            Members::Markers(markers) => markers.join(" and "),
            Members::Corners => "its first and its last cell".to_owned(),
        };
        format!("has paths that avoid {} between {members}", self.wall)
    }

    pub fn is_connected(&self, rows: &Rows) -> bool {
        let (cells, width) = (rows.concat(), rows.first().map_or(0, Vec::len));
        let is_free = |&index: &usize| cells.get(index).is_some_and(|cell| *cell != self.wall);
        let mut components = DisjointSets::new(cells.len());
        for index in (0..cells.len()).filter(is_free) {
            let right = ((index + 1) % width.max(1) != 0).then_some(index + 1);
            for next in right.into_iter().chain([index + width]).filter(is_free) {
                components.merge(index, next);
            }
        }
        let is_member = |index: &usize| match &self.members {
            Members::All => is_free(index),
            Members::Markers(markers) => markers.iter().any(|marker| marker == cells[*index]),
            Members::Corners => *index == 0 || index + 1 == cells.len(),
        };
        let members: Vec<usize> = (0..cells.len()).filter(is_member).collect();
        !members.is_empty()
            && members.iter().all(|index| is_free(index) && !components.merge(members[0], *index))
    }
}
