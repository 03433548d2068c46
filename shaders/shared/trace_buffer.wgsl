// A board's traces, with an entry for each word. world/traces.rs describes the planes.

struct TraceWord {
    ghost: Planes,
    flash: Planes,
    afterglow: vec3<u32>,
    sparks: u32,
}

@group(2) @binding(0) var<storage, read_write> traces: array<TraceWord>;
