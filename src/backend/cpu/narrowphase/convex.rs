use super::contact::Contact;
use super::faces::Footprint;
use super::manifold::Meeting;
use crate::backend::cpu::geometry::gjk::{first_guess, gap_between};
use crate::pipeline::constants::narrowphase::{CONTACT_MARGIN, GRAZING_OVERLAP};
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::Manifold;

pub fn collide(Meeting { a, b, margin, sides, .. }: &Meeting, old: &Manifold) -> Contact {
    let was_built = |flag| {
        old.flags.contains(flag)
            && !sides.iter().any(|side| side.state.flags.contains(StateFlags::CONTACTS_STALE))
    };
    let guess = if was_built(ManifoldFlags::BUILT) { old.normal } else { first_guess(a, b) };
    let gap = gap_between(
        a,
        b,
        guess,
        *margin,
        if was_built(ManifoldFlags::HAS_POINTS) { CONTACT_MARGIN } else { 0.1 * GRAZING_OVERLAP },
    );
    if gap.width >= *margin {
        return Contact { normal: gap.normal, ..Contact::NONE };
    }
    let mut print = Footprint::of(a, b, &gap, *margin);
    print.add_witness(&gap);
    print.contact().lifted(a.radius)
}
