//! The fewest sets that cover every element.

/// `sets_of[element]` lists the sets that hold it. Elements that are in no set are ignored.
pub fn smallest(sets_of: &[Vec<usize>]) -> Vec<usize> {
    let elements: Vec<&[usize]> =
        sets_of.iter().filter(|sets| !sets.is_empty()).map(Vec::as_slice).collect();
    let mut cover = (0..).find_map(|size| within(&elements, size)).unwrap_or_default();
    cover.sort_unstable();
    cover
}

/// Branches on the element that has the fewest sets. Most have one, so the search stays narrow.
fn within(elements: &[&[usize]], size: usize) -> Option<Vec<usize>> {
    let Some(rarest) = elements.iter().min_by_key(|sets| sets.len()) else {
        return Some(Vec::new());
    };
    let size = size.checked_sub(1)?;
    rarest.iter().find_map(|&set| {
        let rest: Vec<_> = elements.iter().copied().filter(|sets| !sets.contains(&set)).collect();
        let mut cover = within(&rest, size)?;
        cover.push(set);
        Some(cover)
    })
}

#[cfg(test)]
mod tests {
    use super::smallest;

    #[test]
    fn the_largest_set_is_left_out_where_two_others_do() {
        let sets_of = [vec![0, 1], vec![0, 1], vec![0, 2], vec![0, 2], vec![1, 3], vec![2, 4]];
        assert_eq!(smallest(&sets_of), [1, 2]);
    }

    #[test]
    fn an_element_in_no_set_is_ignored() {
        assert_eq!(smallest(&[vec![], vec![3]]), [3]);
        assert!(smallest(&[]).is_empty());
    }
}
