//! `flotsam adapters`: lists the GPU adapters that Flotsam can use.

use serde_json::json;

use super::output::{Output, backend_label};
use crate::BackendInfo;
use crate::backend::device::adapters;
use crate::platform::NO_ADAPTER;

pub fn execute() -> Output {
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for adapter in adapters() {
        let adapter_info = adapter.get_info();
        let info = BackendInfo::of_adapter(&adapter_info);
        let (api, driver) = (adapter_info.backend.to_str(), adapter_info.driver_info);
        let max_buffer_bytes = adapter.limits().max_storage_buffer_binding_size;
        lines.push(format!(
            "{}\n    {api}, {driver}, buffers of up to {} MiB",
            backend_label(&info),
            max_buffer_bytes >> 20
        ));
        entries.push(json!({
            "name": info.name,
            "software": info.software,
            "api": api,
            "driver": driver,
            "largest_buffer_bytes": max_buffer_bytes,
        }));
    }
    if lines.is_empty() {
        lines.push(NO_ADAPTER.to_owned());
    }
    Output::new(lines, json!({ "adapters": entries }))
}
