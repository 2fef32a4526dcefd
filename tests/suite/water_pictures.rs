//! Pictures of the sea, of pools and of ropes.

use flotsam::internals::render::{Layer, RenderOptions};

use crate::pictures::{
    assert_same_bounds, changed_pixels, color_at, picture, renderers_and_worlds,
};
use crate::support::*;

#[test]
fn a_pool_and_a_slack_rope_are_drawn_where_they_are() {
    let (min, max) = (vec3(-2.0, 0.0, -1.0), vec3(1.0, 1.5, 2.0));
    for (mut renderer, mut world) in renderers_and_worlds(earth().pools([Pool::new(min, max)])) {
        let options =
            |water| RenderOptions::default().with(Layer::Water, water).with(Layer::Shadows, false);
        let post = world.put(solid(Collider::sphere(0.01), [2.0, 3.0, 0.0]));
        let [wet, dry] =
            [true, false].map(|water| picture(&mut renderer, &mut world, options(water)));
        let corner = |k: u8| Vec3::select([1, 2, 4].map(|bit| k & bit != 0).into(), min, max);
        assert_same_bounds(changed_pixels(&wet, &dry), (0..8).map(corner), 2.0);

        // The catenary y = 2 cosh(x / 2), from x = −2 to 2.
        let rope = Joint::rope(4.0 * 1_f32.sinh()).connected_anchor([-2.0, 3.0, 0.0]);
        world.add_joint(post, None, rope).unwrap();
        let on_rope = |k: i8| {
            let x = 0.1 * f32::from(k);
            vec3(x, 3.0 + 2.0 * ((0.5 * x).cosh() - 1_f32.cosh()), 0.0)
        };
        let roped = picture(&mut renderer, &mut world, options(false));
        assert_same_bounds(changed_pixels(&roped, &dry), (-20..=20).map(on_rope), 2.5);
    }
}

#[test]
fn the_drawn_water_surface_matches_the_simulated_one() {
    let water = Water::at(0.0).wave(Wave::new(0.6, 16.0, [1.0, 0.0]));
    for (mut renderer, mut world) in renderers_and_worlds(earth().water(water)) {
        world.run(0.5);
        world.wait().unwrap();
        for x in [-4.0, 0.0, 4.0] {
            let surface = world.water_height([x, 0.0, 0.0]).unwrap();
            for (rise, is_dry) in [(0.15, true), (-0.15, false)] {
                let top = vec3(x, surface + rise, 0.0);
                let post = Collider::cuboid([0.4, 2.0, 0.4]);
                let post = world.put(Body::fixed().at(top - Vec3::Y).collider(post));
                let [with_water, without_water] = [true, false].map(|shown| {
                    color_at(
                        &picture(
                            &mut renderer,
                            &mut world,
                            RenderOptions::default().with(Layer::Water, shown),
                        ),
                        top,
                    )
                });
                assert_eq!(with_water == without_water, is_dry, "{top}");
                world.remove(post).unwrap();
            }
        }
    }
}
