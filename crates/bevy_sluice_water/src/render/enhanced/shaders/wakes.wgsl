// Foam behind a swimmer that moves, and rings round one that treads.
#define_import_path bevy_sluice::wakes

#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{footprint, Point}

const MARKS: u32 = 12u;
const LIFETIME: f32 = 4.0;
const RING_SPEED: f32 = 0.55;
const RING_WAVENUMBER: f32 = 17.0;

struct Stirring {
    slope: vec2<f32>,
    foam: f32,
}

fn wakes(point: Point) -> Stirring {
    var sum = Stirring();
    let place = point.from_eye.xz;
    let is_resolved = saturate(1.6 - footprint(point) * RING_WAVENUMBER * 0.7);
    for (var wake = 0u; wake < extras.wake_count; wake += 1u) {
        let swimmer = extras.wakes[wake].swimmer;
        if distance(place, swimmer.xy) > swimmer.w {
            continue;
        }
        var newer = extras.wakes[wake].marks[0];
        for (var index = 1u; index < MARKS; index += 1u) {
            let mark = extras.wakes[wake].marks[index];
            if newer.z >= LIFETIME {
                break;
            }
            // Each mark sends out a ring. Those of a moving swimmer add up to its bow wave.
            let apart = place - mark.xy;
            let reach = max(length(apart), 1e-3);
            let from_ring = reach - swimmer.z - RING_SPEED * mark.z;
            let fading = saturate(1.0 - mark.z / LIFETIME);
            let envelope = exp(-from_ring * from_ring * 22.0) * fading * fading * smoothstep(0.0, 0.25, mark.z);
            sum.slope += apart / reach * sin(from_ring * RING_WAVENUMBER) * envelope * 0.6 * is_resolved;

            let stretch = mark.xy - newer.xy;
            let on_trail = mix(newer, mark, saturate(dot(place - newer.xy, stretch) / max(dot(stretch, stretch), 1e-6)));
            let width = swimmer.z * (1.35 + 0.5 * on_trail.z);
            let left = saturate(1.0 - on_trail.z / LIFETIME);
            let across = 1.0 - smoothstep(0.35, 1.0, distance(place, on_trail.xy) / width);
            sum.foam = max(sum.foam, 0.8 * across * left * left * smoothstep(0.2, 1.2, on_trail.w));
            newer = mark;
        }
    }
    return sum;
}
