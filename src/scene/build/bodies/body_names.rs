//! Resolves body names, such as `crate` or `crate[3]`, to body indices.
//!
//! A body's index is its position among all copies of all groups.

use std::collections::HashMap;
use std::ops::Range;

use super::group::BodyGroup;
use crate::error::Invalid;
use crate::scene::format::unknown_name;

/// An index of a scene's body groups by name.
pub struct BodyNames<'a> {
    groups: &'a [BodyGroup],
    /// Each group's index, and the index of its first body.
    by_name: HashMap<&'a str, (usize, usize)>,
}

/// The bodies that a name selects: one body, or all the copies of a repeated body.
#[derive(Debug, Clone)]
pub struct Selection {
    pub group: usize,
    /// The first selected body's position within its group.
    pub first_copy: usize,
    /// The indices of the selected bodies.
    pub bodies: Range<usize>,
}

impl<'a> BodyNames<'a> {
    /// Fails, with the group's index, if a group's name is empty or not unique.
    pub fn new(groups: &'a [BodyGroup]) -> Result<Self, (usize, Invalid)> {
        let duplicate = |index: usize| {
            let problem = format!("`{}` is taken, and names must be unique", groups[index].name);
            (index, Invalid::new("name", problem))
        };
        let (mut names, mut first_body) = (Self { groups, by_name: HashMap::new() }, 0);
        for (index, group) in groups.iter().enumerate() {
            if group.name.is_empty() {
                return Err((index, Invalid::new("name", "must not be empty")));
            } else if names.by_name.insert(&group.name, (index, first_body)).is_some() {
                return Err(duplicate(index));
            }
            first_body += group.count() as usize;
        }
        // A group named `crate[3]` would hide copy 3 of `crate`.
        match groups.iter().position(|group| names.find_copy(&group.name).is_some()) {
            Some(index) => Err(duplicate(index)),
            None => Ok(names),
        }
    }

    /// The bodies that `name` selects. An error blames `key`.
    pub fn find(&self, key: &'static str, name: &str) -> Result<Selection, Invalid> {
        let whole_group = |&(group, first_body): &(usize, usize)| Selection {
            group,
            first_copy: 0,
            bodies: first_body..first_body + self.groups[group].count() as usize,
        };
        self.by_name.get(name).map(whole_group).or_else(|| self.find_copy(name)).ok_or_else(|| {
            let known = self.groups.iter().map(|group| group.name.as_str());
            Invalid::new(key, unknown_name("body", name, known))
        })
    }

    /// As [`Self::find`], but refuses a name that selects several bodies.
    pub fn find_one(&self, key: &'static str, name: &str) -> Result<Selection, Invalid> {
        match self.find(key, name)? {
            selection if selection.bodies.len() == 1 => Ok(selection),
            _ => Err(Invalid::new(key, format!("needs one body, such as `{name}[0]`"))),
        }
    }

    /// Resolves a name such as `crate[3]`, which is copy 3 of the group `crate`.
    fn find_copy(&self, name: &str) -> Option<Selection> {
        let (group_name, copy) = name.strip_suffix(']')?.rsplit_once('[')?;
        let &(group, first_body) = self.by_name.get(group_name)?;
        let copy: usize = copy.parse().ok()?;
        self.groups[group].has_copy(copy as u64).then(|| Selection {
            group,
            first_copy: copy,
            bodies: first_body + copy..first_body + copy + 1,
        })
    }
}
