// Prints, for each file given, the Khronos validator's errors and warnings.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function findings(file) {
  const read = async (uri) => new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const options = { maxIssues: 0, externalResourceFunction: read };
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), options);
  return report.issues.messages.filter((each) => each.severity <= 1).slice(0, 10).map((each) => ({ file, ...each }));
}

Promise.all(process.argv.slice(2).map(findings)).then((all) => console.log(JSON.stringify(all)));
