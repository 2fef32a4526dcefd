//! Gives each thread another's id, so that items are worked on in another order.

/// Workgroups run backward, and the lanes of each are scattered. Every workgroup's size is a power of
/// two, so an odd factor permutes them.
///
/// A world with a memory budget keeps the usual order. A budget changes no result, and as a switch it
/// spares compiling every kernel twice.
const HELPERS: &str = "
fn permuted_lane(lane: u32, size: u32) -> u32 {
    return select(37u * lane + 11u, lane, params.budgeted_pairs != 0u) % size;
}

fn permuted_group(group: vec3u, groups: vec3u) -> vec3u {
    return select(groups - 1u - group, group, params.budgeted_pairs != 0u);
}

fn permuted_id(id: vec3u, groups: vec3u, size: u32) -> vec3u {
    let group = permuted_group(vec3u(id.x / size, id.yz), groups);
    return vec3u(group.x * size + permuted_lane(id.x, size), group.yz);
}
";

/// Rewrites the signature of each kernel. It panics at one that it does not know.
pub fn permute(text: &str) -> String {
    let mut size = None;
    let rewrite = |line: &str| {
        let attribute = line.strip_prefix("@compute @workgroup_size(");
        let Some(size) = std::mem::replace(&mut size, attribute.map(|rest| rest.replace(')', "")))
        else {
            return format!("{line}\n");
        };
        let (name, arguments) = line.split_once('(').unwrap();
        let groups = "@builtin(num_workgroups) groups: vec3u";
        match arguments {
            ") {" => format!("{line}\n"),
            "@builtin(global_invocation_id) id: vec3u) {" => format!(
                "{name}(@builtin(global_invocation_id) own: vec3u, {groups}) {{
                    let id = permuted_id(own, groups, {size});\n"
            ),
            "@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {" => format!(
                "{name}(@builtin(workgroup_id) own: vec3u, @builtin(local_invocation_index) own_lane: u32, {groups}) {{
                    let group = permuted_group(own, groups);
                    let lane = permuted_lane(own_lane, {size});\n"
            ),
            _ => panic!("cannot permute the threads of `{line}`"),
        }
    };
    text.lines().map(rewrite).collect::<String>() + HELPERS
}
