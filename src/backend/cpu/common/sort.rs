//! Sorting by a small integer key, which takes the place of the GPU's count, scan and write.

/// Writes `items` to `sorted` in the order of their keys, and equal keys in their old order.
/// `offsets` has an element for each key, and is left with the index at which that key starts.
pub fn counting_sort<T>(
    items: impl DoubleEndedIterator<Item = T> + Clone,
    key_of: impl Fn(&T) -> u32,
    offsets: &mut [u32],
    sorted: &mut [T],
) {
    // Count each key's items, and sum the counts to find where each key's range ends.
    offsets.fill(0);
    items.clone().for_each(|item| offsets[key_of(&item) as usize] += 1);
    let mut end = 0;
    for offset in offsets.iter_mut() {
        end += *offset;
        *offset = end;
    }
    // Fill each range from its end, which leaves its offset at its start.
    items.rev().for_each(|item| {
        let offset = &mut offsets[key_of(&item) as usize];
        *offset -= 1;
        sorted[*offset as usize] = item;
    });
}
