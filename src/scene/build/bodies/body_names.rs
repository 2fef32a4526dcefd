//! Finds a scene's bodies by name. A body's number is its place among all copies in the file.

use std::collections::HashMap;
use std::ops::Range;

use super::document::unknown;
use super::layout::Group;
use crate::error::Invalid;

pub struct Roster<'a> {
    groups: &'a [Group],
    /// Each group's index, and the number of its first body.
    by_name: HashMap<&'a str, (usize, usize)>,
}

/// The bodies that a name stands for: one, or all the copies of a repeat.
#[derive(Debug, Clone)]
pub struct Named {
    pub group: usize,
    /// The first of them, within the group.
    pub copy: usize,
    pub bodies: Range<usize>,
}

impl<'a> Roster<'a> {
    /// Fails with the index of a group whose name will not do.
    pub fn new(groups: &'a [Group]) -> Result<Self, (usize, Invalid)> {
        let taken = |index: usize| {
            (
                index,
                Invalid::new(
                    "name",
                    format!("`{}` is taken, and names must be unique", groups[index].name),
                ),
            )
        };
        let (mut roster, mut first) = (Self { groups, by_name: HashMap::new() }, 0);
        for (index, group) in groups.iter().enumerate() {
            if group.name.is_empty() {
                return Err((index, Invalid::new("name", "must not be empty")));
            } else if roster.by_name.insert(&group.name, (index, first)).is_some() {
                return Err(taken(index));
            }
            first += group.count() as usize;
        }
        let clash = groups
            .iter()
            .enumerate()
            .find_map(|(index, group)| roster.copy(&group.name).map(|_| taken(index)));
        clash.map_or(Ok(roster), Err)
    }

    pub fn find(&self, key: &'static str, name: &str) -> Result<Named, Invalid> {
        let whole = |&(group, first): &(usize, usize)| Named {
            group,
            copy: 0,
            bodies: first..first + self.groups[group].count() as usize,
        };
        let found = self.by_name.get(name).map(whole).or_else(|| self.copy(name));
        found.ok_or_else(|| {
            Invalid::new(
                key,
                unknown("body", name, self.groups.iter().map(|group| group.name.as_str())),
            )
        })
    }

    pub fn find_one(&self, key: &'static str, name: &str) -> Result<Named, Invalid> {
        match self.find(key, name)? {
            named if named.bodies.len() == 1 => Ok(named),
            _ => Err(Invalid::new(key, format!("needs one body, such as `{name}[0]`"))),
        }
    }

    /// `crate[3]` is copy 3 of `crate`.
    fn copy(&self, name: &str) -> Option<Named> {
        let (stem, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        let (&(group, first), index) = (self.by_name.get(stem)?, index.parse::<usize>().ok()?);
        self.groups[group].has_copy(index as u64).then(|| Named {
            group,
            copy: index,
            bodies: first + index..first + index + 1,
        })
    }
}
