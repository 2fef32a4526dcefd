//! Reads a recorded motion from a CSV file.

use std::path::Path;

use glam::DVec3;

use super::files::Parsed;
use super::table::{Column, Table, bare_unit};
use crate::model::limits::MAX_KEYS;

/// What three of a file's columns hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Position,
    Velocity,
    Acceleration,
    Rotation,
}

/// The names of units, each with its size in metres, seconds and radians. The first is the default.
type Units = &'static [(&'static str, f64)];

const DEGREE: f64 = std::f64::consts::PI / 180.0;
const TIME_NAMES: [&str; 2] = ["time", "t"];
const TIME_UNITS: Units = &[("s", 1.0), ("sec", 1.0), ("seconds", 1.0), ("ms", 1e-3)];

impl Channel {
    const ALL: [Self; 4] = [Self::Position, Self::Velocity, Self::Acceleration, Self::Rotation];

    fn column_names(self) -> [&'static str; 3] {
        match self {
            Self::Position => ["x", "y", "z"],
            Self::Velocity => ["vx", "vy", "vz"],
            Self::Acceleration => ["ax", "ay", "az"],
            Self::Rotation => ["rx", "ry", "rz"],
        }
    }

    fn units(self) -> Units {
        match self {
            Self::Position => &[("m", 1.0), ("cm", 0.01), ("mm", 1e-3)],
            Self::Velocity => &[("m/s", 1.0), ("cm/s", 0.01), ("mm/s", 1e-3), ("km/h", 1.0 / 3.6)],
            Self::Acceleration => {
                &[("m/s2", 1.0), ("cm/s2", 0.01), ("mm/s2", 1e-3), ("gal", 0.01), ("g", 9.80665)]
            }
            Self::Rotation => &[("deg", DEGREE), ("°", DEGREE), ("rad", 1.0)],
        }
    }

    /// The channel and the axis that a column holds.
    fn of(column: &Column) -> Option<(Self, usize)> {
        let axis_in = |channel: Self| channel.column_names().iter().position(|&n| n == column.name);
        Self::ALL.into_iter().find_map(|channel| Some((channel, axis_in(channel)?)))
    }
}

/// A file's rows, in metres, seconds and radians.
#[derive(Debug, Default)]
pub struct MotionFile {
    /// What `Row::translation` holds, if the file has any such column.
    pub translation: Option<Channel>,
    pub has_rotation: bool,
    pub rows: Vec<Row>,
    /// The titles of the columns that mean nothing here.
    pub ignored_columns: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Row {
    pub line: u64,
    pub time: f64,
    pub translation: DVec3,
    pub angles: DVec3,
}

/// A column that is read.
struct Field {
    column: usize,
    /// `None` for the time.
    place: Option<(Channel, usize)>,
    scale: f64,
}

impl Field {
    /// `None` for a column that means nothing here.
    fn of(index: usize, column: &Column) -> Option<Self> {
        let place = Channel::of(column);
        let is_read = place.is_some() || TIME_NAMES.contains(&column.name.as_str());
        is_read.then_some(Self { column: index, place, scale: 1.0 })
    }

    fn scale_of(&self, unit: &str, title: &str) -> Parsed<f64> {
        let units = self.place.map_or(TIME_UNITS, |(channel, _)| channel.units());
        let found = units.iter().find(|&&(name, _)| name == unit || unit.is_empty());
        found.map(|&(_, scale)| scale).ok_or_else(|| {
            let known = Vec::from_iter(units.iter().map(|&(name, _)| name)).join(", ");
            format!("the column `{title}` has the unknown unit `{unit}`. Known: {known}")
        })
    }
}

fn open_table(path: &Path) -> Parsed<Table> {
    let wanted = "`time` and any of `x,y,z`, `vx,vy,vz`, `ax,ay,az` or `rx,ry,rz`";
    let open = |needs_known_units: bool| {
        Table::open(path, wanted, |columns| {
            let is_time = Vec::from_iter(columns.iter().filter_map(|column| {
                let field = Field::of(0, column)?;
                let counts = !needs_known_units || field.scale_of(&column.unit, "").is_ok();
                counts.then_some(field.place.is_none())
            }));
            is_time.contains(&true) && is_time.contains(&false)
        })
    };
    // A title such as `Time history, X direction` is the header only if nothing better is.
    open(true).or_else(|_| open(false))
}

pub fn open_motion(path: &Path) -> Parsed<MotionFile> {
    let mut table = open_table(path)?;
    let (mut file, mut fields) = (MotionFile::default(), Vec::<Field>::new());
    for (index, column @ Column { title, unit, .. }) in table.columns.iter().enumerate() {
        let Some(mut field) = Field::of(index, column) else {
            file.ignored_columns.extend((!title.is_empty()).then(|| title.clone()));
            continue;
        };
        match field.place {
            _ if fields.iter().any(|other| other.place == field.place) => {
                return Err(format!("it has two columns for `{}`", column.name));
            }
            None => {}
            Some((Channel::Rotation, _)) => file.has_rotation = true,
            Some((channel, _)) if *file.translation.get_or_insert(channel) == channel => {}
            Some(_) => {
                return Err(format!(
                    "the column `{title}` is of another kind than those before it. Keep only the \
                     positions, the velocities or the accelerations"
                ));
            }
        }
        field.scale = field.scale_of(unit, title)?;
        fields.push(field);
    }

    while table.advance_to_text()? {
        if file.rows.is_empty() && read_units(&table, &mut fields)? || !table.is_data()? {
            continue;
        } else if file.rows.len() == MAX_KEYS {
            return Err(format!("the limit for a motion is {MAX_KEYS} rows"));
        }
        let mut row = Row { line: table.line(), ..Row::default() };
        for &Field { column, place, scale } in &fields {
            *match place {
                None => &mut row.time,
                Some((Channel::Rotation, axis)) => &mut row.angles[axis],
                Some((_, axis)) => &mut row.translation[axis],
            } = table.number(column)? * scale;
        }
        file.rows.push(row);
    }
    if file.rows.is_empty() { Err("it has no rows below its header".into()) } else { Ok(file) }
}

/// Takes the units from the table's row, if that is a row of units, as loggers put below the header.
fn read_units(table: &Table, fields: &mut [Field]) -> Parsed<bool> {
    let unit_of = |field: &Field| bare_unit(table.cell(field.column));
    let is_time_unit = |field: &Field| TIME_UNITS.iter().any(|&(name, _)| name == unit_of(field));
    if !fields.iter().any(|field| field.place.is_none() && is_time_unit(field)) {
        return Ok(false);
    }
    for field in fields.iter_mut().filter(|field| !unit_of(field).is_empty()) {
        let Column { title, unit, .. } = &table.columns[field.column];
        let scale = field.scale_of(&unit_of(field), title)?;
        if !unit.is_empty() && scale != field.scale {
            return Err(table.error(field.column, "is not the unit that the header has"));
        }
        field.scale = scale;
    }
    Ok(true)
}
