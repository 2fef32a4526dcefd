//! The answers to a scene's queries, as text and as JSON.

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::failure::Failure;
use super::output::number;
use crate::scene::Answer;
use crate::{Hit, Playback};

pub fn of(playback: &mut Playback) -> Result<(Vec<String>, Map<String, Value>), Failure> {
    let answers = playback.answers()?;
    let name = |body| playback.body_name(body).unwrap_or("");
    let vector = |v: Vec3| v.to_array().map(number);
    let told = answers.into_iter().map(|(query, answer)| {
        let (text, json) = match answer {
            Answer::First(None) => ("hits nothing".into(), Value::Null),
            Answer::First(Some(Hit { body, distance, point, normal, .. })) => (
                format!("hits {} after {distance:.3} m, at {point:.3}", name(body)),
                json!({ "body": name(body), "distance": number(distance), "point": vector(point), "normal": vector(normal) }),
            ),
            Answer::All(bodies) => {
                let names: Vec<&str> = bodies.into_iter().map(name).collect();
                let first = names[..names.len().min(10)].join(", ");
                (format!("overlaps {}: {first}", names.len()), json!(names))
            }
        };
        (format!("query         {query} {text}"), (query, json))
    });
    Ok(told.unzip())
}
