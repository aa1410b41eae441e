# Clients of servers, in the form of causes.yaml. `serve` runs in the folder @home@ for as long as
# the tool is in use, and `ready` succeeds once it answers. No client is pointed anywhere else.

psql:
  set: 3
  serve: >-
    chmod 777 . && exec unshare --user --map-user=1000 sh -c 'PATH=$(pg_config --bindir):$PATH;
    initdb -N -U admin data && exec postgres -D data -k @home@ -c listen_addresses='
  ready: psql -h @home@ -U admin postgres -c "create table t(a int primary key, b text not null)"
  file: "@f@.sql"
  run: psql -h @home@ -U admin postgres -v ON_ERROR_STOP=1 @(-f @src@|< @src@|-c "$(cat @src@)")@
  causes:
    table: select @n@ from users;
    column: select @n@, total from t;
    syntax: select @n@ from from t;
    unique: insert into t values (@n@, '@v@'), (@n@, '@w@');
    not-null: insert into t values (@n@, null);
    integer: select @n@ + 'abc'::int;
    division: select @n@ / 0;
    exists: create table t(a int);
    extension-postgis: create extension postgis9;
    extension-vector: create extension vector9;
    role: \c postgres @v@
    include: \i @w@.sql
psql-down:
  set: 3
  run: psql @body@
  causes:
    no-socket: -h $PWD/@f@ -p @n@ -U @v@
mariadb:
  set: 3
  serve: >-
    exec mariadbd --no-defaults --user=$(id -un) --datadir=@home@ --socket=@home@/socket
    --skip-networking --skip-grant-tables
  ready: mariadb --no-defaults -S @home@/socket -e "create database shop; create table shop.t(a int primary key, b text not null)"
  file: "@f@.sql"
  run: mariadb --no-defaults -S @home@/socket shop @(< @src@|-e "$(cat @src@)")@
  causes:
    table: select @n@ from users;
    column: select @n@, total from t;
    syntax: select @n@ from from @v@;
    unique: insert into t values (@n@, '@v@'), (@n@, '@w@');
    not-null: insert into t values (@n@, null);
    count: insert into t values (@n@);
    database: use billing;
mariadb-down:
  set: 3
  run: mariadb --no-defaults @body@
  causes:
    no-socket: -S $PWD/@f@.sock -u @v@
redis:
  set: 3
  serve: exec redis-server --port 0 --unixsocket @home@/socket --save ""
  ready: redis-cli -s @home@/socket set text abc
  run: redis-cli -e -s @home@/socket @body@
  causes:
    type: lpush text @n@
    integer: incrby text @n@
    arguments: get @v@ @n@
    command: fetch @v@ @n@
    database: select 9@n@
    no-socket: -s $PWD/@f@.sock ping
docker:
  set: 3
  run: docker --config . -H unix://$PWD/@f@.sock @body@
  causes:
    no-daemon: "@(ps|images|stop @v@)@"
    reference: run @f@:@n@:a
    flag: run --zz@v@ @f@
    port: run -p 99999@n@:80 @f@
podman:
  set: 3
  run: podman --root $PWD/root --runroot $PWD/run --storage-driver vfs --events-backend none @body@
  causes:
    container: logs @v@
    image: rmi @f@
    volume: volume rm @v@
    context: build @w@
    pull-404: pull --tls-verify=false @host@/404/@f@
    pull-403: pull --tls-verify=false @host@/403/@f@
kubectl:
  set: 3
  run: kubectl --kubeconfig /dev/null --cache-dir . --token x @body@
  causes:
    forbidden: -s @url@ get --raw /403/@f@
    unauthorised: -s @url@ get --raw /401/@f@
    not-found: -s @url@ get --raw /404/@f@
    unavailable: -s @url@ get --raw /503/@f@
    path: -s @url@ apply -f @f@.yaml
    context: -s @url@ --context @v@ get pods
    flag: -s @url@ get pods --zz@v@
ssh:
  set: 3
  run: ssh -F /dev/null -o BatchMode=yes -o IdentityAgent=none @body@
  causes:
    closed: -o ProxyCommand='sleep .1' @v@@127.0.0.1
    option: -o zz@v@=@n@ -G 127.0.0.1
    config: -F @f@ -G 127.0.0.1
