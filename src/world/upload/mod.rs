//! Encodes descriptions and edits as records, and queues them until the next flush.

pub mod cells;
pub mod edits;
pub mod encode;
pub mod encode_joint;
pub mod encode_motion;
pub mod encode_pieces;
pub mod fluids;
pub mod geometry_words;
pub mod joint_frame;
pub mod link_buffers;
