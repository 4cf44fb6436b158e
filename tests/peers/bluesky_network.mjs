// Bluesky's own PDS, AppView and PLC directory, with the PDS behind the Unix socket given as the argument.
import { spawn } from "node:child_process";
import http from "node:http";
import { TestNetwork } from "@atproto/dev-env";

const [socket, redisServer] = process.argv.slice(2);
const redis = spawn(redisServer, ["--bind", "127.0.0.1", "--save", ""], { stdio: "ignore" });
process.on("exit", () => redis.kill("SIGKILL"));
process.stdin.on("end", () => process.exit()).resume();
process.env.REDIS_HOST = "127.0.0.1:6379";

const network = await TestNetwork.create({ dbPostgresSchema: "peers" });
http
  .createServer(async (request, response) => {
    // Each call waits until the AppView has seen every write before it.
    await network.processAll(60_000);
    const { method, headers, url } = request;
    request.pipe(
      http.request(network.pds.url + url, { method, headers }, (answer) => {
        response.writeHead(answer.statusCode, answer.headers);
        answer.pipe(response);
      }),
    );
  })
  .listen(socket, () => console.log("ready"));
