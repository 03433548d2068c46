// Brings one kind of strips' sleep notes up to date, after generations on the other kind. A strip with no change near it
// since then is as it was, in both textures, so its notes still hold. Any other wakes.

fn is_near_a_change(strips: Strips, corner: vec2<u32>) -> bool {
    let size = vec2(params.row_words, params.height);
    let end = vec2<i32>(min(corner + vec2(strips.words, 1u << strips.shift), size));
    let reach = i32(strips.reach);
    let before = wrap_around(vec2<i32>(corner) - vec2(1, reach), size);
    let after = wrap_around(end + vec2(0, reach - 1), size);
    return has_changed_across(vec3(before.x, corner.x, after.x), before.y)
        || has_changed_across(vec3(before.x, corner.x, after.x), corner.y)
        || has_changed_across(vec3(before.x, corner.x, after.x), after.y);
}

fn has_changed_across(columns: vec3<u32>, y: u32) -> bool {
    return has_changed(vec2(columns.x, y)) || has_changed(vec2(columns.y, y)) || has_changed(vec2(columns.z, y));
}

fn resume(strips: Strips, index: u32) {
    if index >= count_strips(strips) {
        return;
    }
    let still_holds = all_if(!is_near_a_change(strips, corner_of(strips, place_among(strips.columns, index))));
    // The board may be in the other texture by now.
    let asleep = read_note(strips.asleep, index) & read_note(strips.asleep + 1u, index);
    write_note(strips.asleep + source_side, index, asleep & still_holds);
    write_note(strips.asleep + (source_side ^ 1u), index, ALL);
    remove_from_note(strips.equal, index, ~still_holds);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn resume_words(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    resume(word_strips(), id.x);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn resume_fused(@builtin(global_invocation_id) id: vec3<u32>) {
    load_constants();
    resume(fused_strips(), id.x);
}
