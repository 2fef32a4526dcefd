use super::contact::Contact;
use super::faces::Footprint;
use super::manifold::Meeting;
use crate::backend::cpu::geometry::gjk::{first_guess, gap_between};
use crate::backend::cpu::has;
use crate::pipeline::constants::{BUILT, GRAZE, HAS_POINTS, MARGIN, RESHAPED};
use crate::pipeline::records::Manifold;

pub fn collide(Meeting { a, b, margin, sides, .. }: &Meeting, old: &Manifold) -> Contact {
    let was_built =
        |flag| has(old.flags, flag) && !sides.iter().any(|side| has(side.state.flags, RESHAPED));
    let guess = if was_built(BUILT) { old.normal } else { first_guess(a, b) };
    let gap =
        gap_between(a, b, guess, *margin, if was_built(HAS_POINTS) { MARGIN } else { 0.1 * GRAZE });
    if gap.width >= *margin {
        return Contact { normal: gap.normal, ..Contact::NONE };
    }
    let mut print = Footprint::of(a, b, &gap, *margin);
    print.add_witness(&gap);
    print.contact().lifted(a.radius)
}
