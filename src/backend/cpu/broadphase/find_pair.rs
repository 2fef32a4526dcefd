use crate::pipeline::flags::Features;
use crate::pipeline::records::{Pair, Params};

pub fn find(list: &[Pair], pair: &Pair, params: &Params) -> Option<usize> {
    let search = |(a, b)| list.binary_search_by_key(&Pair { a, b, ..*pair }.key(), Pair::key).ok();
    search((pair.a, pair.b))
        .or_else(|| params.has(Features::EVENTS).then(|| search((pair.b, pair.a)))?)
}
