//! A body's `copies`: a list of values for each key in which the copies differ.

use crate::Body;
use crate::error::Invalid;
use crate::model::MassSource;
use crate::scene::format::tables::CopiesTable;

/// Validated lists of equal length.
#[derive(Debug)]
pub struct Copies {
    table: CopiesTable,
    pub count: usize,
}

impl Copies {
    /// Checks every copy of `body`.
    pub fn new(table: &CopiesTable, body: &Body) -> Result<Self, Invalid> {
        // A fault of the body itself must not be blamed on its first copy.
        body.check()?;
        let has_velocity = table.velocity.is_some() || table.angular_velocity.is_some();
        if table.mass.is_some() && table.density.is_some() {
            return Err(Invalid::new("copies.density", "cannot be given as well as `mass`"));
        } else if has_velocity && body.motion.is_some() {
            return Err(Invalid::new("copies", "cannot have velocities as well as `motion`"));
        }
        let copies = Self { table: table.clone(), count: common_length(table)? };
        for index in 0..copies.count {
            copies.apply(index, body.clone()).check().map_err(|invalid| {
                let problem = format!("of copy {index} {}", invalid.problem);
                Invalid::new(invalid.key, problem).inside("copies")
            })?;
        }
        Ok(copies)
    }

    /// `body` with the values of the copy at `index`.
    pub fn apply(&self, index: usize, mut body: Body) -> Body {
        macro_rules! take {
            ($($key:ident),*) => {
                $(if let Some(list) = &self.table.$key { body.$key = list[index].into(); })*
            };
        }
        take!(position, rotation, scale, velocity, angular_velocity);
        let CopiesTable { mass, density, color, .. } = &self.table;
        let mass = mass.as_ref().map(|list| MassSource::Mass(list[index]));
        let density = density.as_ref().map(|list| MassSource::Density(list[index]));
        body.mass_source = mass.or(density).unwrap_or(body.mass_source);
        body.color = color.as_ref().map(|list| list[index].0).or(body.color);
        body
    }
}

fn common_length(table: &CopiesTable) -> Result<usize, Invalid> {
    macro_rules! lengths {
        ($($key:ident),*) => {
            [$(table.$key.as_ref().map(|list| (stringify!($key), list.len()))),*]
        };
    }
    let lengths =
        lengths!(position, rotation, scale, velocity, angular_velocity, mass, density, color);
    let mut lengths = lengths.into_iter().flatten();
    let Some((first_key, count @ 1..)) = lengths.next() else {
        return Err(Invalid::new("copies", "needs a list that is not empty, such as `position`"));
    };
    match lengths.find(|&(_, length)| length != count) {
        None => Ok(count),
        Some((key, length)) => {
            let problem = format!("has {length} values, but `{first_key}` has {count}");
            Err(Invalid::new(key, problem).inside("copies"))
        }
    }
}
