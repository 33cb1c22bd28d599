import { COLOURS, percent } from "./format.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [440, 190, 44, 8, 168];
const DASHES = ["", "6 3", "2 2"];
const colour = (i) => COLOURS[i % COLOURS.length];
const describe = ([, share, low, high]) =>
  percent(share) + (low === null ? "" : ` (${percent(low)} to ${percent(high)})`);

/** A point is `[x, share, low, high]`, where x is a number or an ISO date. */
function Lines({ series, top, along }) {
  const number = (x) => (typeof x === "string" ? Date.parse(x) : x);
  const xs = series[0].points.map(([x]) => x);
  const [first, last] = [xs[0], xs.at(-1)].map(number);
  const atX = (x) => LEFT + ((number(x) - first) / (last - first)) * (WIDTH - LEFT - 6);
  const atY = (share) => BOTTOM - (share / top) * (BOTTOM - TOP);
  const path = (points, i) => points.map((p) => `${atX(p[0])},${atY(p[i] ?? p[1])}`).join(" ");
  const name = (x) => (typeof x === "string" ? x.slice(0, 10) : Number(x.toPrecision(4)));
  const ticks = { start: xs[0], middle: xs[xs.length >> 1], end: xs.at(-1) };
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`The share along ${along}`}>
      {[0, top / 2, top].map((share) => (
        <g key={share}>
          <line x1={LEFT} x2={WIDTH} y1={atY(share)} y2={atY(share)} stroke="#e4e7eb" />
          <text x={LEFT - 4} y={atY(share) + 4} text-anchor="end">
            {percent(share)}
          </text>
        </g>
      ))}
      {Object.entries(ticks).map(([anchor, x]) => (
        <text key={anchor} x={atX(x)} y={HEIGHT - 5} text-anchor={anchor}>
          {name(x)}
        </text>
      ))}
      {series.map(({ name, points }, i) => (
        <g key={name} fill={colour(i)}>
          <polygon points={`${path(points, 2)} ${path(points.toReversed(), 3)}`} opacity="0.15" />
          <polyline
            points={path(points, 1)}
            fill="none"
            stroke={colour(i)}
            stroke-width="2"
            stroke-dasharray={DASHES[Math.floor(i / COLOURS.length) % DASHES.length]}
          />
        </g>
      ))}
    </svg>
  );
}

function Groups({ series, top }) {
  const at = (share) => `${(100 * share) / top}%`;
  const row = (name, point) => (
    <tr key={`${name} ${point[0]}`}>
      <td dir="auto">{[point[0], name].filter((part) => part !== "").join(", ")}</td>
      <td class="range">
        <svg role="img" aria-label={describe(point)}>
          {point[2] !== null && <line x1={at(point[2])} x2={at(point[3])} y1="50%" y2="50%" />}
          <circle cx={at(point[1])} cy="50%" r="4" />
        </svg>
      </td>
      <td class="number">{describe(point)}</td>
    </tr>
  );
  return (
    <div class="scroll">
      <table>
        <tbody>{series.flatMap(({ name, points }) => points.map((p) => row(name, p)))}</tbody>
      </table>
    </div>
  );
}

export function Curve({ curve: { effect, along, is_curve: isCurve, series } }) {
  const highest = ({ points }) => Math.max(...points.map(([, share, , high]) => high ?? share));
  const top = Math.ceil(50 * Math.max(0.001, ...series.map(highest))) / 50;
  const Drawing = isCurve ? Lines : Groups;
  return (
    <figure>
      <Drawing series={series} top={top} along={along} />
      <figcaption>
        Effect “<bdi>{effect}</bdi>”: the expected share by <bdi>{along}</bdi>, with 95% intervals.
        {isCurve &&
          series.length > 1 &&
          series.map(({ name }, i) => (
            <span key={name} class="key" style={{ borderColor: colour(i) }} dir="auto">
              {name}
            </span>
          ))}
      </figcaption>
    </figure>
  );
}
