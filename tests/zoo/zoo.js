// Plays the sample board of bluff, and misbehaves in the way that the variable ACT names.
const lines = require("readline").createInterface({ input: process.stdin });
if (process.env.ACT === "naps") {
  setTimeout(() => console.log("..\nX."), 600);
} else {
  lines.on("line", () => {});
}
