BEGIN TRANSACTION;
CREATE TABLE homes_shown (
            owner TEXT NOT NULL,
            group_key TEXT NOT NULL,
            PRIMARY KEY (owner, group_key)
        );
INSERT INTO "homes_shown" VALUES('person:telegram:1','telegram:-5');
CREATE TABLE preferences (
            owner TEXT PRIMARY KEY,
            language TEXT,
            units TEXT,
            home TEXT
        );
INSERT INTO "preferences" VALUES('person:telegram:1','en','imperial','{"reference":"#6167865","name":{"en":"Toronto","zh":"多伦多"},"latitude":43.7064,"longitude":-79.3986,"zone":"America/Toronto","region":{"en":"Ontario","zh":"安大略"},"country":{"en":"Canada","zh":"加拿大"}}');
INSERT INTO "preferences" VALUES('group:telegram:-5','zh',NULL,NULL);
CREATE TABLE quota (day TEXT PRIMARY KEY, spent REAL NOT NULL);
INSERT INTO "quota" VALUES('2026-01-14',3.30714285714285693984e+00);
CREATE TABLE subscriptions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            platform TEXT NOT NULL,
            chat_id TEXT NOT NULL,
            topic TEXT,
            is_group INTEGER NOT NULL,
            server TEXT,
            sender_id TEXT NOT NULL,
            language TEXT NOT NULL,
            place TEXT NOT NULL,
            rule TEXT NOT NULL,
            created INTEGER NOT NULL,
            due INTEGER NOT NULL,
            memory TEXT NOT NULL
        );
INSERT INTO "subscriptions" VALUES(1,'telegram','1',NULL,0,NULL,'1','en','{"reference":"#6167865","name":{"en":"Toronto","zh":"多伦多"},"latitude":43.7064,"longitude":-79.3986,"zone":"America/Toronto","region":{"en":"Ontario","zh":"安大略"},"country":{"en":"Canada","zh":"加拿大"}}','{"at":"07:30:00","weekdays":true,"kind":"briefing"}',1768356000,1768393800,'{}');
INSERT INTO "subscriptions" VALUES(2,'telegram','1',NULL,0,NULL,'1','en','{"reference":"#1796236","name":{"en":"Shanghai","zh":"上海"},"latitude":31.2222,"longitude":121.4581,"zone":"Asia/Shanghai","country":{"en":"China","zh":"中国"}}','{"hazard":"rain","threshold":1.0,"hours":[9,18],"weekdays":false,"kind":"alert"}',1768356000,1768357800,'{"told":1,"spell_until":"2026-01-14T14:00:00+08:00"}');
INSERT INTO "subscriptions" VALUES(3,'telegram','1',NULL,0,NULL,'1','en','{"reference":"#1796236","name":{"en":"Shanghai","zh":"上海"},"latitude":31.2222,"longitude":121.4581,"zone":"Asia/Shanghai","country":{"en":"China","zh":"中国"}}','{"day":"2026-01-16","kind":"watch"}',1768356000,1768357800,'{"outlook":{"low":15.0,"high":15.0,"precipitation":0.0,"gusts":15.0}}');
CREATE INDEX subscriptions_by_chat ON subscriptions (platform, chat_id);
CREATE INDEX subscriptions_by_due ON subscriptions (due);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('subscriptions',3);
COMMIT;
PRAGMA user_version = 1;
