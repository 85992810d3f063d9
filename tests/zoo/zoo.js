// Plays the sample board of bluff, and misbehaves in the way that the variable ACT names.
const lines = require("readline").createInterface({ input: process.stdin });
if (process.env.ACT === "naps") {
  setTimeout(() => console.log("..\nX."), 600);
} else {
  // From Node 22 on, the garbage collector sets such a timer in every program.
  if (process.env.ACT === "far-timer") setTimeout(() => {}, 8100).unref();
  lines.on("line", () => {});
}
