// The side from which the sphere is seen, and turning it by pointer or by keys.
import { byId } from "../../../report/scripts/dom.js";
import { clamp, lengthOf, mean, minus } from "./geometry.js";
import { state, update } from "./state.js";

const KEY_TURNS = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};
const DEGREES_PER_PIXEL = 0.4;
const MOST_ZOOM = 8;

export function startCamera() {
  const sphere = byId("sphere");
  let grip;
  sphere.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    sphere.setPointerCapture(event.pointerId);
    grip = { x: event.clientX, y: event.clientY, yaw: state.yaw, pitch: state.pitch };
  });
  sphere.addEventListener("pointermove", (event) => {
    if (!sphere.hasPointerCapture(event.pointerId)) return;
    turnTo(
      grip.yaw + (event.clientX - grip.x) * DEGREES_PER_PIXEL,
      grip.pitch + (event.clientY - grip.y) * DEGREES_PER_PIXEL,
    );
  });
  sphere.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_TURNS) || event.altKey) return;
    event.preventDefault();
    turnTo(state.yaw + KEY_TURNS[event.key][0], state.pitch + KEY_TURNS[event.key][1]);
  });
  byId("reset").addEventListener("click", () => update({ yaw: 0, pitch: 0, close: false }));
  byId("zoom").addEventListener("click", () => update({ close: !state.close }));
}

/**
 * Faces the landmarks, and comes closer if they are crowded. `project` gives a point's place on a
 * picture of this size, and its depth, which is negative on the far side.
 */
export function aimCamera(landmarks, width, height) {
  const centre = mean(landmarks);
  const spread = Math.max(...landmarks.map((point) => lengthOf(minus(point, centre))));
  const zoom = spread > 1e-6 ? clamp((state.close ? 0.6 : 0.5) / spread, 1, MOST_ZOOM) : 1;
  const radius = zoom * Math.min(0.47 * width, 0.485 * height);
  const radians = Math.PI / 180 / zoom;
  // From afar, a level arrow from a to b matters more than a centred picture.
  const facing = zoom > 1 ? -Math.atan2(centre[0], centre[2]) : 0;
  const yaw = state.yaw * radians + facing;
  const pitch = state.pitch * radians + Math.atan2(centre[1], centre[2] / Math.cos(facing));
  const project = ([x, y, z]) => {
    const forward = z * Math.cos(yaw) - x * Math.sin(yaw);
    return {
      x: width / 2 + radius * (x * Math.cos(yaw) + z * Math.sin(yaw)),
      y: height / 2 - radius * (y * Math.cos(pitch) - forward * Math.sin(pitch)),
      depth: y * Math.sin(pitch) + forward * Math.cos(pitch),
    };
  };
  return { project, radius };
}

function turnTo(yaw, pitch) {
  update({ yaw: Math.round(yaw) % 360, pitch: clamp(Math.round(pitch), -180, 180) });
}
