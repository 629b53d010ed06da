package docker

import (
	"time"

	"bosun/internal/sim/host"
)

func (c *Container) labels() map[string]string {
	labels := map[string]string{"com.docker.compose.service": c.Name, "homepage.widget.key": host.SecretIndexerKey}
	if c.Labelled {
		labels["bosun.enable"] = "true"
	}
	return labels
}

func (c *Container) networkMode() string {
	if c.NetworkOf != "" {
		return "container:" + idOf(c.NetworkOf)
	}
	return "media_default"
}

func (c *Container) mounts() []object {
	mounts := []object{}
	for _, m := range c.Mounts {
		mounts = append(mounts, object{"Type": "bind", "Source": m.Source, "Destination": m.Destination, "Mode": "", "RW": !m.ReadOnly, "Propagation": "rprivate"})
	}
	return mounts
}

func (c *Container) summary() object {
	ports := []object{}
	if c.Port != 0 && c.up() {
		for _, address := range []string{"0.0.0.0", "::"} {
			ports = append(ports, object{"IP": address, "PrivatePort": c.Port, "PublicPort": c.Port, "Type": "tcp"})
		}
		ports = append(ports, object{"PrivatePort": 6881, "Type": "udp"})
	}
	return object{
		"Id": idOf(c.Name), "Names": []string{"/" + c.Name}, "Image": c.Image, "ImageID": "sha256:" + idOf(c.Image),
		"Command": "/init --password " + host.SecretPassword, "Created": c.Started.Unix(), "State": c.State, "Status": c.State,
		"Labels": c.labels(), "Ports": ports, "Mounts": c.mounts(), "HostConfig": object{"NetworkMode": c.networkMode()},
	}
}

func (c *Container) detail() object {
	state := object{
		"Status": c.State, "Running": c.up(), "Paused": c.State == "paused", "Restarting": c.State == "restarting", "Dead": false,
		"OOMKilled": c.OOMKilled, "ExitCode": c.ExitCode, "Error": "", "StartedAt": c.Started, "FinishedAt": time.Time{},
	}
	if c.Health != "" {
		state["Health"] = object{"Status": c.Health, "FailingStreak": 0, "Log": []object{{"ExitCode": 0, "Output": "GET /ping?token=" + host.SecretPasskey}}}
	}
	return object{
		"Id": idOf(c.Name), "Name": "/" + c.Name, "Image": "sha256:" + idOf(c.Image), "Path": "/init", "Args": []string{"--password", host.SecretPassword},
		"State": state, "RestartCount": c.Restarts, "Mounts": c.mounts(), "HostConfig": object{"NetworkMode": c.networkMode()},
		"Config": object{
			"Image": c.Image, "Tty": c.TTY, "Labels": c.labels(), "Cmd": []string{"--password", host.SecretPassword},
			"Env": []string{"TZ=Etc/UTC", "SESSION_SECRET=" + host.SecretCookie, "OPENVPN_USER=" + host.SecretUsername},
		},
	}
}

// stats shows every running container at 5% of a core, with 200 MB in use besides 50 MB of cache.
func (c *Container) stats(now time.Time, oneShot bool) object {
	blank := object{"cpu_usage": object{"total_usage": 0}}
	stats := object{"name": "/" + c.Name, "id": idOf(c.Name), "read": time.Time{}, "cpu_stats": blank, "precpu_stats": blank, "memory_stats": object{}}
	if c.State != "running" {
		return stats
	}
	sample := func(seconds int64) object {
		return object{"cpu_usage": object{"total_usage": seconds * 50e6}, "system_cpu_usage": seconds * 4e9, "online_cpus": 4}
	}
	stats["read"], stats["cpu_stats"] = now, sample(1001)
	stats["memory_stats"] = object{"usage": int64(250e6), "limit": int64(8e9), "stats": object{"inactive_file": int64(50e6), "anon": int64(190e6)}}
	if !oneShot {
		stats["precpu_stats"] = sample(1000)
	}
	if c.NetworkOf == "" {
		stats["networks"] = object{"eth0": object{"rx_bytes": int64(3e9), "tx_bytes": int64(4e8)}}
	}
	return stats
}
