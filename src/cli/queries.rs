//! Formats the results of the queries that a scene lists, for the summary.

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::output::json_number;
use crate::scene::QueryResult;
use crate::{Hit, Playback};

/// The text names at most this many bodies of an overlap. The JSON has them all.
const MAX_LISTED_NAMES: usize = 10;

/// One line of text for each query, and the JSON results by query name.
pub fn results(
    playback: &Playback,
    answers: Vec<(String, QueryResult)>,
) -> (Vec<String>, Map<String, Value>) {
    let name = |body| playback.body_name(body).unwrap_or("");
    let vector = |v: Vec3| v.to_array().map(json_number);
    let results = answers.into_iter().map(|(query, answer)| {
        let (text, json) = match answer {
            QueryResult::ClosestHit(None) => ("hits nothing".into(), Value::Null),
            QueryResult::ClosestHit(Some(Hit { body, distance, point, normal, .. })) => (
                format!("hits {} after {distance:.3} m, at {point:.3}", name(body)),
                json!({
                    "body": name(body),
                    "distance": json_number(distance),
                    "point": vector(point),
                    "normal": vector(normal),
                }),
            ),
            QueryResult::Overlaps(bodies) => {
                let names: Vec<&str> = bodies.into_iter().map(name).collect();
                let listed = names[..names.len().min(MAX_LISTED_NAMES)].join(", ");
                (format!("overlaps {}: {listed}", names.len()), json!(names))
            }
        };
        (format!("query         {query} {text}"), (query, json))
    });
    results.unzip()
}
