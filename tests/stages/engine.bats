#!/usr/bin/env bats
# The stage skeleton, the rule runner and the template engine.
load ../lab/helpers
load widget

@test "each stage passes its input through and ends with a commit of its own" {
  { cpu_node n1; widget a; } >in.yaml
  through in.yaml
  is '' comm -23 <(grep '"table"' seen | sort) <(sort desired)
  is '["render",true,1]' jq -c 'select(.commit) | [.from, .whole, .format]' desired
}

@test "a recording of all tables replays through a stage with the same result" {
  { cpu_node n1; widget a; } >in.yaml
  through in.yaml
  stage validate <desired >again
  is "$(grep '"table"' desired | sort)" sort <(grep '"table"' again)
}

@test "a stream that is cut before its commit gives nothing, and status 1" {
  widget a >in.yaml
  through in.yaml
  head -n -1 seen >short
  run -1 --separate-stderr stage validate <short
  [[ $output == '' ]]
  [[ ${stderr:-} == *'stdin:'*'ends before its commit'* ]]
  head -c 100 seen >short
  run -1 stage validate <short
  run -1 stage validate </dev/null
}

@test "a malformed line is named by its number" {
  local line
  for line in '{"table":"a","key":"b","row":{"x":tru}}' '{"table":"a","key":"b","row":1}' '{"a":1}' 'kind: Node' \
    '{"commit":1} 2' \
    "{\"table\":\"a\",\"key\":\"b\",\"row\":{\"x\":$(printf '[%.0s' {1..101})$(printf ']%.0s' {1..101})}}"; do
    printf '{"table":"a","key":"b","row":{}}\n%s\n{"commit":1}\n' "$line" >bad
    run -1 stage render <bad
    [[ ${#lines[@]} == 1 ]]
    [[ $output == 'rigger render: stdin:2: '* ]]
  done
}

@test "a line over the limit, and a later format, are refused" {
  head -c 40000000 /dev/zero | tr '\0' x >long
  run -1 stage render <long
  [[ $output == *'over the limit'* ]]
  run -1 stage render <<<'{"commit":1,"format":2}'
  [[ $output == *'has format 2'* ]]
}

@test "a recording with CRLF, a BOM, blank lines and reordered keys reads the same" {
  widget a >in.yaml
  through in.yaml
  { printf '\xef\xbb\xbf'; jq -cS . seen | sed 's/$/\r\n/'; } | head -c -3 >odd
  stage validate <odd >again
  is "$(row judged verdict Widget/a)" row again verdict Widget/a
}

@test "a later commit gives only what changed, and a whole one removes what it lacks" {
  { widget a; widget b; } >both.yaml
  widget a >one.yaml
  stage watch -f both.yaml >stream
  printf '%s\n' '{"table":"object","key":"Widget/b","row":null}' '{"commit":2}' >>stream
  stage validate <stream >judged
  is '["Widget/b",null]' jq -cs '.[(map(.commit) | index(1)):][] | select(.table == "verdict") | [.key, .row]' judged
  { stage watch -f both.yaml; stage watch -f one.yaml; } >stream
  stage validate <stream >judged
  is Widget/a jq -rs '.[(map(.commit) | index(1)):][] | select(.table == "verdict") | .key' judged
}

@test "wrong usage is status 2, with a suggestion" {
  run -2 rigger vaildate
  [[ $output == *'did you mean "validate"'* ]]
  run -2 rigger render --famly-dir x
  [[ $output == *'did you mean --family-dir'* ]]
  run -2 rigger apply --kube-api-qps many
  run -2 rigger apply --discovery-grace 5
  run -2 rigger apply --leader-elect=perhaps
  run -2 rigger apply --context
  run -2 rigger render extra
  run -2 rigger
}

@test "upstream's flags are accepted in all their spellings" {
  run -0 rigger render -leader-elect --zap-time-encoding=epoch --zap-log-level info --zap-devel -ngpu \
    --leader-lease-renew-deadline=1m30s --leader-elect=false <<<'{"commit":1}'
}

@test "every verb has help with examples" {
  local verb verbs
  verbs=$(rigger --help | awk '/^  [a-z]+  / && $1 != "rigger" { print $1 }')
  says validate echo "$verbs"
  for verb in $verbs; do
    says Examples: rigger help "$verb"
  done
  says 'rigger 0.' rigger version
}

@test "a rule that fails, loops or grows holds only its own resource" {
  local fail
  for fail in claim judge judge-loop judge-grow judge-lazy-loop judge-lazy-self; do
    { widget bad "{fail: \"$fail\"}"; widget good; } >in.yaml
    run -1 through in.yaml --rule-timeout "${RULE_TIMEOUT:-1s}"
    [[ $output == *'in.yaml:2: Widget/bad: '* ]]
    is '[false,true]' row desired verdict Widget/bad '[.accepted, .faults[0].internal]'
    is null row desired desired Widget/bad
    is good made good DaemonSet .metadata.name
  done
}

@test "a class that cannot be placed holds the resources that select it, and no other" {
  { cpu_node n1 pool=a; cpu_node n2 pool=b; widget bad '{fail: "place", selector: {pool: "a"}}'
    widget good '{selector: {pool: "b"}}'; } >in.yaml
  run -1 through in.yaml
  is false row judged verdict Widget/bad .accepted
  is '[{"nodes":{"count":1,"names":["n2"]}}]' row judged verdict Widget/good .views
}

@test "a failed template holds its part, and a failed plan prunes nothing" {
  { widget a '{fail: "note"}'; widget b '{fail: "plan"}'; } >in.yaml
  run -1 through in.yaml
  is '[["pods",1,false],["note",0,true]]' \
    row desired desired Widget/a '.parts | map([.name, (.objects | length), has("fault")])'
  is false row desired desired Widget/b .prune
}

@test "a selector sees the labels that the placement itself sets" {
  { cpu_node n1; cpu_node n2; widget a '{selector: {"widget/seen": "true"}}'; } >in.yaml
  through in.yaml
  is '{"widget/count":"1","widget/seen":"true"}' jq -c 'select(.table == "placement").row.labels' judged
  is '{"count":2,"names":["n1","n2"]}' row judged verdict Widget/a '.views[0].nodes'
}

@test "templates drop, splice, merge and repeat, and keep text as text" {
  # shellcheck disable=SC2016 # the text must stay as it is
  local text='"$(x)" \(1) {a: b} # c'$'\n''---'
  TEXT=$text widget a '{text: env.TEXT, labels: {team: "ml"}, tolerations: [],
    env: [{name: "B", value: "b"}, {name: "FIRST", value: "mine"}],
    sidecars: [{name: "on", enabled: true}, {name: "off", enabled: false}, {name: "unset"}]}' >in.yaml
  through in.yaml
  is "$text" made a ConfigMap .data.text
  is '{"app":"a","team":"ml"}' made a DaemonSet .spec.template.metadata.labels
  is '["containers"]' made a DaemonSet '.spec.template.spec | keys'
  is 'FIRST=mine EMPTY= B=b' \
    made a DaemonSet '.spec.template.spec.containers[0].env | map("\(.name)=\(.value)") | join(" ")'
  is '[{"image":"a","name":"on"}]' made a DaemonSet '.spec.template.spec.containers[1:]'
}

@test "a template's mistake is named with its file and line" {
  cp -r "$DATA/widget" mine
  widget a >in.yaml
  printf 'kind: ConfigMap\nmetadata:\n  name: !jq nowhere\n' >mine/renderer/templates/widget/note.yaml
  stage watch -f in.yaml >seen
  stage validate <seen >judged
  run -1 rigger render --family-dir mine <judged
  [[ $output == *'note.yaml:3: nowhere/0 is not defined'* ]]
  printf 'kind: ConfigMap\nmetadata:\n  name: !jq "abc"\n' >mine/renderer/templates/widget/note.yaml
  run -1 rigger render --family-dir mine <judged
  [[ $output == *'note.yaml:3: a !jq expression would lose its quotes'* ]]
}

@test "rules in the working folder are not picked up" {
  mkdir -p validator/rules
  echo 'syntax error' >validator/rules/widget.jq
  widget a >in.yaml
  through in.yaml
}

@test "a fault's text cannot put control codes in the log" {
  widget a '{refuse: {cause: "one\ntwo\u001b[2J\u009b\u202e"}}' >in.yaml
  run -1 through in.yaml
  [[ $output == *'one\ntwo\x1b[2J\u009b\u202e'* ]]
}

@test "only the programs that serve link the HTTP server and its TLS library" {
  cd "$BUILT/bin"
  is $'rigger-admit\nrigger-status' grep -lE 'libmicrohttpd|libgnutls' rigger*
}

@test "the pure stages do not link the HTTP client" {
  local verb
  says libcurl readelf --dynamic "$BUILT/bin/rigger-apply"
  for verb in validate render upgrade; do
    run -0 readelf --dynamic "$BUILT/bin/rigger-$verb"
    [[ $output != *libcurl* ]]
  done
}
