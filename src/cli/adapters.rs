use serde_json::json;

use super::output::{Output, backend_line};
use crate::BackendInfo;
use crate::backend::gpu::{NO_ADAPTER, adapters};

pub fn execute() -> Output {
    let (mut lines, mut found) = (Vec::new(), Vec::new());
    for adapter in adapters() {
        let (raw, largest) = (adapter.get_info(), adapter.limits().max_storage_buffer_binding_size);
        let (info, api, driver) =
            (BackendInfo::of_adapter(&raw), raw.backend.to_str(), raw.driver_info);
        lines.push(format!(
            "{}\n    {api}, {driver}, buffers of up to {} MiB",
            backend_line(&info),
            largest >> 20
        ));
        found.push(json!({ "name": info.name, "software": info.software, "api": api, "driver": driver, "largest_buffer_bytes": largest }));
    }
    if lines.is_empty() {
        lines.push(NO_ADAPTER.to_owned());
    }
    Output::new(lines, json!({ "adapters": found }))
}
