//! Finding the bodies or joints of some name in each world.

use flotsam::cli::embed::{group_of, hint};
use flotsam::{BodyHandle, JointHandle, Playback};
use pyo3::exceptions::PyLookupError;

use crate::errors::{Result, value_error};

/// The matching bodies, world by world.
pub fn bodies(playback: &Playback, pattern: &str, worlds: &[usize]) -> Result<Vec<BodyHandle>> {
    find("body", pattern, worlds, |world, pattern| playback.bodies_matching(world, pattern))
}

/// The same for joints.
pub fn joints(playback: &Playback, pattern: &str, worlds: &[usize]) -> Result<Vec<JointHandle>> {
    find("joint", pattern, worlds, |world, pattern| playback.joints_matching(world, pattern))
}

/// Fails unless every world has the same names, since they become the columns of one array.
fn find<'a, Handle>(
    noun: &str,
    pattern: &str,
    worlds: &[usize],
    matching: impl Fn(usize, &str) -> Vec<(&'a str, Handle)>,
) -> Result<Vec<Handle>> {
    let (mut handles, mut first_names) = (Vec::new(), None);
    for &world in worlds {
        let (names, found): (Vec<_>, Vec<_>) = matching(world, pattern).into_iter().unzip();
        if *first_names.get_or_insert_with(|| names.clone()) != names {
            return Err(value_error(format!(
                "`{pattern}` selects other names in world {world} than in world {}. Give `world`",
                worlds[0]
            )));
        }
        handles.extend(found);
    }
    if let (true, Some(&world)) = (handles.is_empty(), worlds.first()) {
        let all = matching(world, "*");
        let mut groups = Vec::from_iter(all.iter().map(|(name, _)| group_of(name)));
        groups.dedup();
        let message =
            format!("no {noun} is called `{pattern}`{}", hint(pattern, groups.into_iter()));
        return Err(PyLookupError::new_err(message).into());
    }
    Ok(handles)
}
