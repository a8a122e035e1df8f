-- A wrk script that posts the lines of a file in turn:
--
--   wrk -s post.lua URL -- FILE
--
-- Its last line of output is "result ANSWERS SECONDS FAILURES P50 P99", with
-- the percentiles in microseconds.

local requests, turn = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, line)
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function done(summary, latency)
  local e = summary.errors
  print(string.format("result %d %.3f %d %d %d", summary.requests, summary.duration / 1e6,
    e.connect + e.read + e.write + e.status + e.timeout, latency:percentile(50), latency:percentile(99)))
end
